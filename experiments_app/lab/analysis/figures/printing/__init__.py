"""Any of our Plotly figures, drawn again by matplotlib at the size of a paper's column.

Nothing here knows one chart from another: it reads traces, axes and marks. Lengths are in points.
Only `figures.saving` imports this, and late, since matplotlib loads slowly.
"""

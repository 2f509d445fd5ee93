"""LaTeX that pdflatex compiles in any column, whatever the names in it."""

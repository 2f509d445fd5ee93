"""A figure as a file for a paper: PDF, SVG or PNG, the LaTeX that includes it, or its numbers."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...core.errors import InputError
from ...core.records import Json
from ...core.words import lowered
from ...files.spreadsheets import for_excel
from ..latex import text as latex
from .data import axis_title, figure_csv, shade_title
from .limits import check_size
from .style import title_of, whole

SUFFIXES = ("pdf", "svg", "png", "tex", "csv")
MILLIMETRES = {1: 84, 2: 174}  # by columns
POINTS_PER_MM = 72 / 25.4
# What reading some other dict as a figure can raise. XML's ParseError is a SyntaxError.
MALFORMED = (
    *(ArithmeticError, AttributeError, LookupError, RuntimeError),
    *(SyntaxError, TypeError, ValueError),
)


def save(figure: Any, path: str | os.PathLike[str], *, columns: int = 1) -> Path:
    """Write the kind of file that the path's suffix names, one or two `columns` wide."""
    path = Path(path).expanduser()
    path.write_bytes(figure_file(figure, path.suffix, columns=columns, name=path.stem))
    return path


def figure_file(figure: Any, suffix: str, *, columns: int = 1, name: str = "figure") -> bytes:
    """`figure` may be a `plotly.graph_objects.Figure`. LaTeX includes the PDF called `name`."""
    suffix = checked_suffix(suffix)
    if columns not in MILLIMETRES:
        raise InputError("columns: should be 1 or 2")
    figure = figure.to_dict() if hasattr(figure, "to_dict") else figure
    with reading_a_figure():
        check_size(figure)
        if suffix == "csv":
            return for_excel(figure_csv(figure)).encode()
        if suffix == "tex":
            return _latex(figure, columns, name).encode()
        from .printing.sheet import printed

        width = MILLIMETRES[columns] * POINTS_PER_MM
        return printed(figure, suffix, width, columns, caption(figure))


def checked_suffix(given: str) -> str:
    if (suffix := given.lower().removeprefix(".")) not in SUFFIXES:
        raise InputError(f"a figure can be saved as {', '.join(f'.{each}' for each in SUFFIXES)}")
    return suffix


@contextmanager
def reading_a_figure() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except MALFORMED as error:
        raise InputError(f"this is not one of Evosite's figures ({error!r:.200})") from error


def subject(figure: Json) -> str:
    """What it shows, as in "Speed (cm/s) against generation"."""
    layout = figure["layout"]
    meta = layout.get("meta", {})
    if "subject" in meta:
        return whole(meta["subject"])
    x, y = (axis_title(layout, letter) for letter in "xy")
    words = " against ".join(filter(None, [y, lowered(x)]))
    if any(trace.get("type") == "heatmap" for trace in figure["data"]) and shade_title(figure):
        axes = " and ".join(map(lowered, filter(None, [x, y])))
        words = " by ".join(filter(None, [shade_title(figure), axes]))
    return ": ".join(filter(None, [meta.get("panel", ""), words]))


def caption(figure: Json) -> str:
    """What it shows, and the notes that stand above it on a screen."""
    return " ".join(
        filter(None, [subject(figure) and f"{subject(figure)}.", title_of(figure["layout"])])
    )


def _latex(figure: Json, columns: int, name: str) -> str:
    if re.search(r"[\\{}%#\"\n]|\^\^", name):
        raise InputError('LaTeX cannot include a file with \\, {, }, %, # or " in its name')
    environment, width = "figure" + "*" * (columns - 1), f"{MILLIMETRES[columns]}mm"
    size = rf"width=\ifdim\linewidth<{width}\linewidth\else{width}\fi"
    return latex.document_part(
        r"% Needs \usepackage{graphicx}",
        rf"\begin{{{environment}}}[tp]",
        r"\centering",
        rf"\includegraphics[{size},height=.8\textheight,keepaspectratio]{{{name}.pdf}}",
        rf"\caption{{{latex.escaped(caption(figure))}}}\label{{fig:{latex.label(name)}}}",
        rf"\end{{{environment}}}",
    )

"""CSV that is safe to open in a spreadsheet, and that can be read after one has saved it."""

import codecs
import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np
import orjson
from numpy.typing import NDArray

from ..core.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

# A spreadsheet runs a cell that starts with one of these as a formula, unless "'" comes first.
# Names that start with "'" get one too, so that reading can always take one off.
GUARDED = ("=", "+", "-", "@", "\t", "\r", "\n", "'")
TEXT_COLUMNS = ("condition", "parents")  # a condition may be named "1" or "NA"
SEPARATORS = (b",", b";", b"\t")
DECIMAL_COMMA = re.compile(rb"[;\t]-?\d+,\d")
FIRST_ROW = 2  # as a spreadsheet counts, below the header


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if value.startswith(GUARDED) else value
    if isinstance(value, float):
        return str(value).removesuffix(".0") if math.isfinite(value) else None
    return value


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    """Whole numbers have no ".0", undefined ones are empty, and text is safe in a spreadsheet."""
    lines: list[str] = []
    # Only the default line end makes the writer quote both kinds of line break in a cell.
    csv.writer(SimpleNamespace(write=lines.append)).writerows(map(_cell, row) for row in rows)
    return "".join(line.removesuffix("\r\n") + "\n" for line in lines)


def for_excel(text: str) -> str:
    """Excel reads a CSV as UTF-8 only after a byte order mark, which plain ASCII can do without."""
    return text if text.isascii() else "\ufeff" + text.removeprefix("\ufeff")


def number_lines(table: NDArray[np.float64]) -> list[str]:
    """A line of CSV for each row. orjson writes numbers many times faster than Python does."""
    as_json = orjson.dumps(np.ascontiguousarray(table), option=orjson.OPT_SERIALIZE_NUMPY).decode()
    whole_numbers_bare = as_json.replace(".0,", ",").replace(".0]", "]")
    undefined_empty = whole_numbers_bare.replace("null", "")
    return undefined_empty.removeprefix("[[").removesuffix("]]").split("],[")


def read_table(data: bytes, required: Sequence[str] = ("condition",)) -> "DataFrame":
    """In whatever encoding, separator and decimal mark a spreadsheet chose."""
    import pandas as pd

    data = _as_utf8(data)
    header = io.BytesIO(data).readline()
    separator = max(SEPARATORS, key=header.count)
    try:
        table = pd.read_csv(
            io.BytesIO(data),
            sep=separator.decode(),
            decimal="," if separator != b"," and DECIMAL_COMMA.search(data) else ".",
            dtype=dict.fromkeys(TEXT_COLUMNS, str),
            keep_default_na=False,
            na_values=[""],
            index_col=False,
            low_memory=False,
        )
    except (pd.errors.ParserError, pd.errors.EmptyDataError) as error:
        cause = str(error).rpartition("error: ")[2].strip()
        raise InputError(f"not a table: {cause}") from None
    if missing := [column for column in required if column not in table]:
        raise InputError(f"the column {missing[0]} is missing")
    # A spreadsheet's empty columns have no heading, and nor has the index that pandas writes.
    unnamed = [name for name in table if name.startswith("Unnamed: ")]
    table = table.drop(columns=unnamed).dropna(how="all")
    return table.assign(condition=table["condition"].str.removeprefix("'"))


def _as_utf8(data: bytes) -> bytes:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace").encode()
    try:
        data.decode()
    except UnicodeDecodeError:  # Excel's plain "CSV", in Western Europe and the Americas
        return data.decode("cp1252", "replace").encode()
    return data


def is_numeric(table: "DataFrame", column: str) -> bool:
    return table[column].dtype.kind in "iuf" or table.empty


def numbers(
    table: "DataFrame", columns: Sequence[str], *, whole: bool = False
) -> NDArray[np.float64]:
    """These columns as an array. Only where they need not be `whole` may a cell be empty."""
    import pandas as pd

    values = np.empty((len(table), len(columns)))
    for place, column in enumerate(columns):
        cells = table[column]
        values[:, place] = found = pd.to_numeric(cells, errors="coerce").to_numpy(float)
        is_bad = ~np.isfinite(found) & cells.notna().to_numpy()
        if whole:
            is_bad |= found != np.floor(found)
        if is_bad.any():
            first = is_bad.argmax()
            cell = "nothing" if pd.isna(cells.iloc[first]) else f"“{cells.iloc[first]!s:.40}”"
            raise InputError(
                f"row {table.index[first] + FIRST_ROW:,}: {column} should be "
                f"{'a whole' if whole else 'a'} number, but holds {cell}"
            )
    return values

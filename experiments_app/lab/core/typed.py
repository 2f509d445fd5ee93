"""Values and definition files as people type them."""

import re
import tomllib
from typing import Any

from .errors import InputError
from .text_files import refuse_other_kinds

MAX_KEY_PARTS = 8  # a definition needs two; tomllib takes time and memory by their square

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,.'’\s])\d{3}(\1\d{3})*")
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+")
# A quotation that never ends is taken to its line's or the file's end, which keeps this linear.
_TEXT_OR_COMMENT = re.compile(
    r'''"""(?:[^\\]|\\.)*?(?:"{3,5}|\\?\Z)|'{3}.*?(?:'{3,5}|\Z)'''
    r"""|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?|#[^\n]*""",
    re.DOTALL,
)
_LONG_KEY = re.compile(rf"\.(?:[^.=,\n]*\.){{{MAX_KEY_PARTS}}}")
_ADVICE = {
    r"[“”„‘’«»]": 'use straight quotation marks ("), not a word processor’s curly ones',
    r"=\s*[-+]?\d+(?:[,' ]\d+|\.\d+\.\d+)": (
        "write a number with a decimal point and no separators, as in 0.5 or 1000000"
    ),
    r"=\s*(?:True|False|TRUE|FALSE)\s*$": "write true and false in lower case",
    r"=\s*(?!true|false|inf|nan)[A-Za-z]": 'put text in quotation marks, as in "text"',
}


def number_text(text: str, *, whole: bool) -> str:
    """A number without its separators of thousands, and with a point for a decimal comma."""
    text = text.strip().replace("−", "-")
    if grouped := _GROUPED.fullmatch(text):
        mark, plain = grouped[1], text.replace(grouped[1], "")
        is_single = not grouped[2]
        if is_single and mark == ("." if whole else ","):
            small = float(text.replace(",", "."))
            raise ValueError(f"“{text}” could mean {small:g} or {plain}; write one of those")
        return text if is_single and mark == "." else plain
    return text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text


def read_toml(text: str) -> dict[str, Any]:
    if _LONG_KEY.search(_TEXT_OR_COMMENT.sub("", text)):
        raise InputError(f"a key is nested too deeply: the limit is {MAX_KEY_PARTS} levels")
    try:
        return tomllib.loads(text, parse_float=_float_or_its_text)
    except ValueError as error:
        refuse_other_kinds(text, "a definition")
        raise InputError(f"not valid TOML: {_cause(str(error), text)}") from None
    except RecursionError:
        raise InputError("nested too deeply to be a definition") from None


def _float_or_its_text(text: str) -> float | str:
    """Whether 100.000 is ambiguous depends on the setting that it is for."""
    return text if _GROUPED.fullmatch(text) else float(text)


def _cause(complaint: str, text: str) -> str:
    if place := re.search(r"at line (\d+)", complaint):
        line = text.split("\n")[int(place[1]) - 1].strip()[:200]
        for sign, advice in _ADVICE.items():
            if re.search(sign, line):
                return f"line {place[1]}, {line[:60]}: {advice}"
    return complaint

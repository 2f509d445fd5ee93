"""Any text as LaTeX that needs no package, and the room that it will take."""

import re
import unicodedata
from functools import cache

from ..notation import spelled_out
from ..wrapping import Ruler, words

RARE = r"\rarechar"
RARE_DEFINITION = (
    rf"% If your fonts have every character, put \newcommand{{{RARE}}}[2]{{#2}} in the preamble.",
    rf"\providecommand{{{RARE}}}[2]{{#1}}",
)
LONGEST_WORD = 12.0  # em; a longer one may be broken even in a caption

_GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρςστυφχψωϵϑϕΓΔΘΛΞΠΣΥΦΨΩ",
        "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho "  # noqa: SIM905
        "varsigma sigma tau upsilon varphi chi psi omega epsilon vartheta phi "
        "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega".split(),
        strict=True,
    )
)
_SYMBOLS = {
    **{"≥": "geq", "≤": "leq", "≠": "neq", "≈": "approx", "≡": "equiv", "∼": "sim", "∝": "propto"},
    **{"±": "pm", "×": "times", "÷": "div", "·": "cdot", "∞": "infty", "√": "surd", "∈": "in"},
    **{"→": "rightarrow", "←": "leftarrow", "↔": "leftrightarrow", "⇒": "Rightarrow"},
    **{"↑": "uparrow", "↓": "downarrow", "†": "dagger", "‡": "ddagger", "•": "bullet"},
    **{"∂": "partial", "∇": "nabla", "∑": "Sigma", "∆": "Delta", "µ": "mu", "ℓ": "ell"},
    **{"▲": "bigtriangleup", "★": "star", "∅": "emptyset", "≪": "ll", "≫": "gg", "¬": "neg"},
}
_MATHS = (
    {mark: f"\\{name}" for mark, name in (_GREEK | _SYMBOLS).items()}
    | {"−": "-", "<": "<", ">": ">", "|": "|", "°": r"^\circ", "′": "'", "⁻": "^-", "⁺": "^+"}
    | {mark: f"^{digit}" for digit, mark in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
    | {mark: f"_{digit}" for digit, mark in enumerate("₀₁₂₃₄₅₆₇₈₉")}
)
_KNOWN = (
    {mark: f"${{{maths}}}$" for mark, maths in _MATHS.items()}
    | {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    # After a row's "\\", LaTeX would read a leading bracket or star as an option.
    | {"[": "{[}", "]": "{]}", "*": "{*}", "`": "{`}", '"': "{''}"}
    | {"–": "{--}", "—": "{---}", "‘": "{`}", "’": "{'}", "“": "{``}", "”": "{''}", "…": r"\dots{}"}
    | {"ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}", "ı": r"\i{}"}
    | {"ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "§": r"\S{}", "⁄": "/"}
    | {"¡": "{!`}", "¿": "{?`}", "‐": "-"}
    | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
)
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
# In em, and on the wide side of both Computer Modern and Times.
_WIDTHS = (
    dict.fromkeys('abcdeghknopqsuvxyz0123456789/*$?"–“”_{}\\~^', 0.53)
    | dict.fromkeys("ijl.,:;!'`|[]‘’·", 0.29)
    | dict.fromkeys(" frtI()-", 0.38)
    | dict.fromkeys("mwABCDEFGHJKLNOPQRSTUVXYZ+−=<>&@", 0.8)
    | dict.fromkeys(_GREEK, 0.8)
)


def escaped(text: str, room: float = LONGEST_WORD) -> str:
    """A word that is wider than `room` em may be broken."""
    source = " ".join(
        r"\allowbreak{}".join("".join(map(_character, piece)) for piece in EMS.pieces(word, room))
        for word in words(text)
    )
    return re.sub(r"(?<!\{)(?<!\{-)-(?=-)", "-{}", source)  # two would become a dash


def label(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]+", "-", name).strip("-")


def document_part(*source: str) -> str:
    """The text of a file to be input, with the one command that it may need."""
    needs = RARE_DEFINITION if any(RARE in line for line in source) else ()
    return "\n".join([*needs, *source]) + "\n"


@cache
def _character(character: str) -> str:
    if character in _KNOWN:
        return _KNOWN[character]
    if character.isascii() and character.isprintable():
        return character
    base, *accents = list(unicodedata.normalize("NFD", character))
    if base.isascii() and base.isalpha() and accents and set(accents) <= _ACCENTS.keys():
        letter = r"\i" if base == "i" and accents[0] != "\u0323" else base
        for accent in accents:
            letter = f"\\{_ACCENTS[accent]}{{{letter}}}"
        return letter
    if (plainer := unicodedata.normalize("NFKC", character)) != character:
        return "".join(map(_character, plainer))
    spelled = spelled_out(character)
    return spelled and f"{RARE}{{{spelled}}}{{{character}}}"


@cache
def _width(character: str) -> float:
    if RARE in _character(character):
        plainer = unicodedata.normalize("NFKC", character)
        return sum(_WIDTHS.get(each, 1.05) for each in "".join(map(spelled_out, plainer)))
    return sum(_WIDTHS.get(each, 1.05) for each in unicodedata.normalize("NFKC", character))


EMS = Ruler(_width)

"""How large a figure may be. A site draws whatever a page sends, and ours stay well within this."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...core.errors import InputError
from ...core.records import Json

MOST = {
    "traces": 1_200,
    "marks": 1_200,
    "panels": 120,
    "labels": 1_500,
    "values": 400_000,
    "characters of text": 400_000,
    "characters of pictures": 3_000_000,
}
_COUNTED_AS = {
    **dict.fromkeys(("data", "q1"), "traces"),
    **dict.fromkeys(("shapes", "annotations", "images"), "marks"),
    "tickvals": "labels",
    **dict.fromkeys(("text", "ticktext", "name", "panel"), "characters of text"),
    "source": "characters of pictures",
}


def check_size(figure: Json) -> None:
    counts = Counter({"panels": sum(key.startswith("xaxis") for key in figure["layout"])})
    for kind, count in _parts(figure, ""):
        counts[kind] += count
    counts["marks"] += sum(len(t["text"]) for t in figure["data"] if "text" in t.get("mode", ""))
    for kind, most in MOST.items():
        if counts[kind] > most:
            raise InputError(f"a saved figure can have {most:,} {kind}; this has {counts[kind]:,}")


def _parts(value: Any, key: str) -> Iterator[tuple[str, int]]:
    kind = _COUNTED_AS.get(key, "")
    if isinstance(value, dict):
        for inner_key, inner in value.items():
            yield from _parts(inner, inner_key)
    elif isinstance(value, list | tuple):
        yield "values" if kind.startswith("characters") else kind or "values", len(value)
        for inner in value:
            if key != "customdata" and not isinstance(inner, int | float):
                yield from _parts(inner, key)
    elif isinstance(value, str) and kind.startswith("characters"):
        yield kind, len(value)

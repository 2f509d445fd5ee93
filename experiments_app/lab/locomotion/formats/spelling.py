"""Slips in a robot file that would drop parts of it silently.

Revolve's own files carry keys that we do not use, so an unknown key alone is no fault.
"""

from collections.abc import Collection, Iterator
from difflib import get_close_matches
from functools import lru_cache

from ...core.errors import InputError
from .yaml_nodes import Node, read_yaml

LIKENESS = 0.75  # of a slip to the word that was meant
TOP_KEYS = ("id", "body", "brain")
MODULE_KEYS = ("id", "type", "slot", "orientation", "children", "params")
BRAIN_KEYS = ("type", "neurons", "connections", "params")
NEURON_KEYS = ("id", "layer", "type", "part_id")
OTHER_WORDS = {"rotation": "orientation", "roll": "orientation", "angle": "orientation"}


def check_spelling(text: str) -> None:
    """Apart from reading, so that a stored experiment with such a file still opens."""
    if slip := _first_slip(text):
        raise InputError(slip)


@lru_cache(maxsize=8)  # conditions share a file
def _first_slip(text: str) -> str:
    return str(next(_slips(read_yaml(text)), ""))


def _slips(root: Node) -> Iterator[InputError]:
    yield from _misspelt_keys(root, TOP_KEYS)
    yield from _misplaced(root, TOP_KEYS)
    modules = [root["body"]]
    while modules:
        module = modules.pop()
        yield from _misspelt_keys(module, MODULE_KEYS)
        yield from _misplaced(module, MODULE_KEYS)
        if module["params"].is_mapping:
            yield from _misplaced(module["params"], ())
        modules += module["children"].fields().values()
    yield from _misspelt_keys(root["brain"], BRAIN_KEYS)
    neurons = root["brain"]["neurons"]
    for neuron in neurons.fields().values() if neurons.is_mapping else ():
        yield from _misspelt_keys(neuron, NEURON_KEYS)
        if _meant(neuron["type"].text(), ["oscillator"]):
            yield neuron["type"].error(f"is “{neuron['type'].text()}” meant to be Oscillator?")


def _misspelt_keys(node: Node, known: Collection[str]) -> Iterator[InputError]:
    seen = set()
    for key, value in node.fields().items():
        if meant := _meant(key, known):
            yield value.key_error(f"unknown key “{value.name}”; is it meant to be {meant}?")
        if key.lower() in seen:
            yield value.key_error(f"“{value.name}” appears twice, in different letter case")
        seen.add(key.lower())


def _misplaced(node: Node, known: Collection[str]) -> Iterator[InputError]:
    """Parts of a body that stand under a key where nothing looks for them."""
    for key, value in node.fields().items():
        if key.lower() in known:
            continue
        if key.lower() in ("children", "orientation", "brain"):
            yield value.key_error(f"“{value.name}” is at the wrong depth; check its indentation")
        elif value.is_mapping and any(map(_is_module, [value, *value.fields().values()])):
            yield value.key_error(
                f"the module under “{value.name}” would be left out; it belongs under children"
            )


def _is_module(node: Node) -> bool:
    return node.is_mapping and bool(node["type"])


def _meant(word: str, known: Collection[str]) -> str:
    word = word.lower()[:40]
    if word in known:
        return ""
    if OTHER_WORDS.get(word) in known:
        return OTHER_WORDS[word]
    return "".join(get_close_matches(word, known, 1, LIKENESS))

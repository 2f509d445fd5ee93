"""XML with numbers in its attributes, for the model formats."""

from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np


def add(parent: Element, tag: str, **attributes: Any) -> Element:
    """Append a child. An attribute is a text, a number or a sequence of numbers."""
    return SubElement(parent, tag, {name: as_text(value) for name, value in attributes.items()})


def to_text(root: Element) -> str:
    indent(root)  # not only for people: PyBullet fails on very long lines
    return tostring(root, encoding="unicode") + "\n"


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    numbers = value if isinstance(value, tuple) else np.asarray(value).ravel().tolist()
    return " ".join([f"{number:.12g}" for number in numbers])

"""YAML from strangers: within limits, without aliases or tags, and a line for each complaint."""

import math
from typing import Any

import yaml

from ...core.errors import InputError
from ...core.text_files import MAX_FILE_BYTES, MAX_NUMBER
from ..body.modules import MAX_MODULES

MAX_CHARACTERS = MAX_FILE_BYTES  # for text that came in a form
MAX_EVENTS = 60_000
MAX_DEPTH = 2 * MAX_MODULES + 10  # a module and its `children` are a level each


class Node:
    """A value in a file. An absent or null one reads as an empty mapping, list or text."""

    def __init__(self, name: str, node: yaml.Node | None, line: int = 1) -> None:
        self.name, self._key_line = name[:40], line
        self._line = _line(node.start_mark) if node else line
        self._node = None if node is None or node.value in ("", "~", "null") else node

    def __bool__(self) -> bool:
        return self._node is not None

    def __getitem__(self, key: str) -> "Node":
        found = (node for name, node in self.fields().items() if name.lower() == key)
        return next(found, Node(key, None, self._line))

    def error(self, message: str) -> InputError:
        return InputError(f"line {self._line}: {message}")

    def key_error(self, message: str) -> InputError:
        return InputError(f"line {self._key_line}: {message}")

    @property
    def is_mapping(self) -> bool:
        return isinstance(self._node, yaml.MappingNode)

    def fields(self) -> dict[str, "Node"]:
        fields: dict[str, Node] = {}
        for key_node, value in self._content(yaml.MappingNode, "a mapping of keys to values"):
            key = Node("a key", key_node)
            if (name := key.text()) in fields:
                raise key.error(f"“{name[:40]}” appears twice in {self.name}")
            fields[name] = Node(name, value, key._line)
        return fields

    def entries(self) -> list["Node"]:
        values = self._content(yaml.SequenceNode, "a list")
        return [Node(f"an entry of {self.name}", value) for value in values]

    def text(self) -> str:
        return "".join(self._content(yaml.ScalarNode, "a single value")).strip()

    def number(self) -> float:
        text = self.text()
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not abs(number) <= MAX_NUMBER:
            found = f"not “{text[:40]}”" if text else "but is missing"
            raise self.error(f"{self.name} should be a number within ±{MAX_NUMBER:,.0f}, {found}")
        return number

    def _content(self, kind: type[yaml.Node], description: str) -> list:
        if self._node is None:
            return []
        if not isinstance(self._node, kind):
            raise self.error(f"{self.name} should be {description}")
        return self._node.value


def read_yaml(text: str) -> Node:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"too long for a robot: the limit is {MAX_CHARACTERS:,} characters")
    try:
        _check_shape(text)
        return Node("the file", yaml.compose(text, yaml.CBaseLoader))
    except yaml.MarkedYAMLError as error:
        cause = ", ".join(filter(None, (error.context, error.problem)))
        raise InputError(f"line {_line(error.problem_mark)}: not valid YAML: {cause}") from None
    except (yaml.YAMLError, UnicodeError):
        raise InputError("not valid YAML: it holds characters that are not text") from None


def _check_shape(text: str) -> None:
    """Look before building anything: LibYAML's composer would overflow the stack."""
    depth = 0
    for count, event in enumerate(yaml.parse(text, yaml.CBaseLoader)):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent):
            cause = "YAML aliases (*name) are not accepted; write the value out"
        elif depth > MAX_DEPTH:
            cause = f"nested too deeply: the limit is {MAX_DEPTH} levels"
        elif count > MAX_EVENTS:
            cause = f"too many values for a robot: the limit is {MAX_EVENTS:,}"
        else:
            continue
        raise InputError(f"line {_line(event.start_mark)}: {cause}")


def _line(mark: Any) -> int:
    return mark.line + 1 if mark else 1

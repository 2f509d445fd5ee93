"""Revolve's robot files: a body and its brain, in YAML."""

from functools import lru_cache
from textwrap import indent
from typing import NamedTuple

import yaml

from ...core.errors import InputError
from ...core.records import Json
from ...core.text_files import refuse_other_kinds
from ..body.modules import MAX_MODULES, SLOTS, Body, Module, ModuleType, size_of
from ..body.oscillator import STILL, Oscillator, as_oscillators, as_parameters
from ..body.phenotype import Connection, Phenotype
from .yaml_nodes import Node, read_yaml

NEURAL_NETWORK = "neural-network"
NO_BRAIN = "This body has no usable brain"
TYPE_NAMES: dict[ModuleType, str] = {
    "core": "CoreComponent",
    "brick": "FixedBrick",
    "hinge": "ActiveHinge",
    "sensor": "TouchSensor",
}
_TYPES: dict[str, ModuleType] = {name.lower(): kind for kind, name in TYPE_NAMES.items()}
_TYPES["core"] = "core"
_OSCILLATOR_KEYS = ("period", "phase_offset", "amplitude")
_INERTIAL_INPUTS = 6


class _Listed(NamedTuple):
    """A module in the file's order, which is what its `parent` counts in."""

    id: str
    module: Module


@lru_cache(maxsize=8)  # a run with a fixed body reads its file for every job
def read_robot(text: str) -> Phenotype:
    """A brain that is missing or of another kind leaves the hinges still, and a note."""
    try:
        return _read_robot(read_yaml(text))
    except InputError:
        refuse_other_kinds(text, "a robot file")
        raise


def _read_robot(root: Node) -> Phenotype:
    if not root["body"]:
        raise root.error("a robot file needs a “body”")
    listed: list[_Listed] = []
    _read_module(root["body"], -1, -1, listed)
    if (size := size_of(tuple(module for _, module in listed))) > MAX_MODULES:
        raise root["body"].error(f"the body has {size:,} modules; the limit is {MAX_MODULES}")

    brain_type = root["brain"]["type"].text().lower() or NEURAL_NETWORK
    neurons = root["brain"]["neurons"].fields() if brain_type == NEURAL_NETWORK else {}
    order = _order_of_growth(listed, neurons)
    moved_to = {-1: -1} | {old: new for new, old in enumerate(order)}
    body = tuple(listed[i].module._replace(parent=moved_to[listed[i].module.parent]) for i in order)
    if neurons:
        return _with_brain(body, [listed[i].id for i in order], root["brain"])

    if not root["brain"]:
        cause = "its file has none"
    elif brain_type == NEURAL_NETWORK:
        cause = "its file lists no neurons"
    else:
        cause = f"its file names another kind of controller, “{brain_type[:40]}”"
    still = as_parameters(STILL for module in body if module.type == "hinge")
    return Phenotype(body, still, notes=(f"{NO_BRAIN}: {cause}.",))


def _read_module(node: Node, parent: int, slot: int, listed: list[_Listed]) -> None:
    kind, index = _read_type(node["type"]), len(listed)
    if (kind == "core") != (index == 0):
        raise node["type"].error("a body has one core, and starts with it")
    if kind == "sensor" and listed[parent].module.type == "hinge":
        raise node["type"].error("a touch sensor cannot sit on a hinge")
    roll = node["orientation"].number() if node["orientation"] else 0
    if roll % 90:
        raise node["orientation"].error(f"orientation should be a multiple of 90, not {roll:g}")
    # The core has no parent to roll against.
    listed.append(
        _Listed(node["id"].text(), Module(kind, parent, slot, int(roll) % 360 if index else 0))
    )
    slots = [str(offered) for offered in SLOTS[kind]]
    for key, child in node["children"].fields().items():
        if key not in slots:
            offer = f"its slots are {', '.join(slots)}" if slots else "it takes no children"
            raise child.error(f"a {kind} has no slot “{key[:40]}”; {offer}")
        if child:
            _read_module(child, index, int(key), listed)


def _read_type(node: Node) -> ModuleType:
    name = node.text()
    if name.lower() == "fixedbricksensor":
        raise node.error(
            "the module type FixedBrickSensor is retired, and Revolve no longer loads it either; "
            "use a FixedBrick with a TouchSensor on it"
        )
    if name.lower() not in _TYPES:
        found = f"not “{name[:40]}”" if name else "but is missing"
        raise node.error(f"a module's type should be {', '.join(TYPE_NAMES.values())}, {found}")
    return _TYPES[name.lower()]


def _order_of_growth(listed: list[_Listed], neurons: dict[str, Node]) -> list[int]:
    """A grown body numbers its structure and neurons as they appear. Others keep their order."""
    ranks = {-1: (-1, 0)}
    for index, (name, module) in enumerate(listed):
        parent_number = ranks[module.parent][0]
        if module.type == "sensor":
            ranks[index] = parent_number, len(neurons) + 1
        elif name.isdecimal() and len(name) < 9 and int(name) > parent_number:
            ranks[index] = int(name), 0
        else:
            return list(range(len(listed)))
    by_id = {name: index for index, (name, _) in enumerate(listed)}
    latest = 0
    for count, name in enumerate(sorted(neurons, key=lambda name: (len(name), name)), 1):
        if owner := by_id.get(neurons[name]["part_id"].text()):
            latest = max(latest, ranks[owner][0])
            if listed[owner].module.type == "sensor":
                ranks[owner] = latest, count
    return sorted(range(len(listed)), key=ranks.__getitem__)


def _with_brain(body: Body, ids: list[str], brain: Node) -> Phenotype:
    params = brain["params"].fields()
    oscillators = {index: STILL for index, module in enumerate(body) if module.type == "hinge"}
    modules: dict[str, int] = {}  # of the neurons that our controller has
    neurons = brain["neurons"].fields()
    for name, neuron in neurons.items():
        part = neuron["part_id"]
        if (count := ids.count(part.text())) != 1:
            raise part.error(f"part_id “{part.text()[:40]}” should name one module, not {count}")
        index = ids.index(part.text())
        if body[index].type == "sensor":
            modules[name] = index
        elif index in oscillators and neuron["type"].text().lower() == "oscillator":
            if name not in params:
                raise neuron.error(f"the oscillator {neuron.name} is missing from “params”")
            oscillators[index] = Oscillator(*(params[name][k].number() for k in _OSCILLATOR_KEYS))
            modules[name] = index

    connections, ignored = [], 0
    for entry in brain["connections"].entries():
        for end in (entry["src"], entry["dst"]):
            if end.text() not in neurons:
                raise end.error(f"{end.name} “{end.text()[:40]}” is not among the neurons")
        source, target = (modules.get(entry[end].text(), 0) for end in ("src", "dst"))
        if target in oscillators and (source == target or body[source].type == "sensor"):
            connections.append(Connection(source, target, entry["weight"].number()))
        else:
            ignored += 1

    notes = []
    if idle := len(oscillators.keys() - modules.values()):
        notes.append(f"{NO_BRAIN} for {idle} of its {len(oscillators)} hinges.")
    if ignored:
        notes.append(
            f"Of its file's connections, {ignored} had to be left out: only those from a touch "
            "sensor to an oscillator, or from an oscillator to itself, are used."
        )
    values = as_parameters(oscillators.values())
    return Phenotype(body, values, tuple(sorted(connections)), notes=tuple(notes))


def write_robot(phenotype: Phenotype, name: str) -> str:
    body = phenotype.body
    ids: list[str] = []
    size = 0
    for module in body:
        size += module.type != "sensor"
        ids.append(f"{ids[module.parent]}s{module.slot}" if module.type == "sensor" else str(size))

    # Level by level, since PyYAML runs out of stack on a long snake.
    def subtree(index: int) -> str:
        kind, _, _, orientation = body[index]
        text = _dump({"id": ids[index], "type": TYPE_NAMES[kind], "orientation": orientation})
        children = ""
        for slot, child in sorted((m.slot, i) for i, m in enumerate(body) if m.parent == index):
            children += _nested(slot, subtree(child))
        return text + _nested("children", children) if children else text

    has_brain = phenotype.parameters or not phenotype.hinges
    brain = _dump({"brain": _brain_fields(phenotype, ids)}) if has_brain else ""
    return _dump({"id": name}) + _nested("body", subtree(0)) + brain


def _brain_fields(phenotype: Phenotype, ids: list[str]) -> Json:
    body, connections = phenotype.body, phenotype.connections
    oscillators = as_oscillators(phenotype.parameters)
    owners = [index for index, module in enumerate(body) if module.type in ("hinge", "sensor")]
    names = {index: f"node{count}" for count, index in enumerate(owners, 1)}
    inertial = [(0, f"node-core{count + 1}") for count in range(_INERTIAL_INPUTS)]
    neurons = {}
    for index, name in [*names.items(), *inertial]:
        layer, kind = (
            ("output", "Oscillator") if body[index].type == "hinge" else ("input", "Input")
        )
        neurons[name] = {"id": name, "layer": layer, "type": kind, "part_id": ids[index]}
    wires = [{"src": names[a], "dst": names[b], "weight": weight} for a, b, weight in connections]
    return {
        "type": NEURAL_NETWORK,
        "neurons": neurons,
        **({"connections": wires} if wires else {}),
        "params": {
            names[hinge]: dict(zip(_OSCILLATOR_KEYS, values, strict=True))
            for hinge, values in zip(phenotype.hinges, oscillators, strict=True)
        },
    }


def _dump(fields: Json) -> str:
    return yaml.dump(fields, Dumper=yaml.CSafeDumper, sort_keys=False)


def _nested(key: str | int, text: str) -> str:
    return f"{key}:\n{indent(text, '  ')}"

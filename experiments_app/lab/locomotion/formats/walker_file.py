"""Our own robot file: any walker and the settings that it was scored under, in JSON."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Annotated, Any, Literal, cast

import orjson
from pydantic import Field

from ...core.errors import InputError
from ...core.records import Json
from ...core.settings import StrictModel, lower_keys
from ...core.text_files import MAX_NUMBER, read_json
from ..body.kits import KITS, Kit
from ..body.modules import SLOTS, Body, Module, ModuleType, check_body, indices
from ..body.oscillator import STILL, as_oscillators, as_parameters
from ..body.phenotype import Connection, Phenotype
from ..controllers.controller import Controller
from .robot_file import NO_BRAIN, read_robot, write_robot
from .spelling import check_spelling

# Revolve's YAML may be written as JSON too, but its body is no list.
OUR_BODY = re.compile(r'"body"\s*:\s*\[', re.IGNORECASE)
BRAIN_KEYS = {"sine": "oscillators", "cpg": "weights"}
OTHER_BRAINS_KEY = "parameters"

Value = Annotated[float, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)]


class _Fields(StrictModel):
    kit: Literal["robogen", "revolve2"] = "robogen"
    body: list[Any]
    controller: str = ""
    oscillators: tuple[tuple[Value, Value, Value], ...] | None = None
    weights: tuple[Value, ...] | None = None
    parameters: tuple[Value, ...] | None = None
    connections: tuple[tuple[int, int, Value], ...] = ()
    ids: tuple[int | str, ...] = ()
    settings: Json = Field(default_factory=dict)


@dataclass(frozen=True)
class WalkerFile:
    """What either kind of robot file holds."""

    walker: Phenotype  # with the parameters of `controller`
    controller: str = "sine"
    settings: Json = field(default_factory=dict)  # with the kit and controller, if it names them

    def walker_for(self, name: str, controller: Controller, kit: Kit) -> Phenotype:
        """With its brain if this controller can take it. Otherwise with none, and a note."""
        walker = replace(self.walker, kit=kit)
        given, needed = len(walker.parameters), len(controller.parameters(walker.body))
        if not (
            name == self.controller or (self.controller == "sine" and controller.has_revolve_brain)
        ):
            cause = f"its file holds none for “{controller.title}”"
        elif given != needed:
            cause = f"its file has {given} values, but “{controller.title}” needs {needed}"
        else:
            return walker
        return replace(walker, parameters=(), notes=(f"{NO_BRAIN}: {cause}.",))


def is_ours(text: str) -> bool:
    return bool(OUR_BODY.search(text))


def is_a_walkers(json_text: str) -> bool:
    """A gripper's file has no body."""
    return bool(re.search(r'"body"\s*:', json_text, re.IGNORECASE))


@lru_cache(maxsize=8)  # a run with a fixed body reads its file for every job
def read_walker(text: str) -> WalkerFile:
    """Our own file, or Revolve's."""
    return read_our_file(text) if is_ours(text) else WalkerFile(read_robot(text))


def check_for_slips(text: str) -> None:
    """Only Revolve's files need it, since ours take no unknown key."""
    if not is_ours(text):
        check_spelling(text)


def read_our_file(text: str) -> WalkerFile:
    return from_document(read_json(text, "a robot file"))


def from_document(document: Any) -> WalkerFile:
    if not isinstance(document, dict):
        raise InputError("a robot file is a JSON object, with a “body”")
    # As tuples they may be longer than the lists that people type.
    fields = _Fields.parse({k: tuple(v) if isinstance(v, list) else v for k, v in document.items()})
    body, settings = body_from_json(fields.body), lower_keys(fields.settings)
    if "kit" in fields.model_fields_set:
        settings["kit"] = fields.kit
    kit = KITS.get(str(settings.setdefault("kit", "robogen")).lower(), KITS["robogen"])
    check_fits(body, kit)
    controller, values = _brain(fields, str(settings.get("controller", "")))
    if controller:
        settings["controller"] = controller
    controller = controller or "sine"
    notes: tuple[str, ...] = ()
    if values is None:
        values = (
            as_parameters(STILL for _ in indices(body, "hinge")) if controller == "sine" else ()
        )
        notes = (f"{NO_BRAIN}: its file has none.",) if indices(body, "hinge") else ()
    walker = Phenotype(body, values, _connections(fields, body), _ids(fields, body), notes, kit)
    return WalkerFile(walker, controller, settings)


def check_fits(body: Body, kit: Kit) -> None:
    if lacking := {module.type for module in body} - kit.pieces.keys():
        raise InputError(f"this body has a {min(lacking)}, which the {kit.title} kit lacks")


def _brain(fields: _Fields, in_settings: str) -> tuple[str, tuple[float, ...] | None]:
    """The controller that it names or implies, if any, and that one's values."""
    given = [k for k in (*BRAIN_KEYS.values(), OTHER_BRAINS_KEY) if getattr(fields, k) is not None]
    implied = next((name for name, key in BRAIN_KEYS.items() if key in given), "")
    controller = (fields.controller or in_settings or implied).strip().lower()
    key = BRAIN_KEYS.get(controller or "sine", OTHER_BRAINS_KEY)
    if stray := [each for each in given if each != key]:
        named = controller[:40] or "sine"
        raise InputError(f"the controller “{named}” takes “{key}”, not “{stray[0]}”")
    if fields.oscillators is not None:
        return controller, as_parameters(fields.oscillators)
    return controller, getattr(fields, key)


def _connections(fields: _Fields, body: Body) -> tuple[Connection, ...]:
    hinges, sensors = set(indices(body, "hinge")), set(indices(body, "sensor"))
    for source, target, _ in fields.connections:
        if not (target in hinges and (source in sensors or source == target)):
            raise InputError(
                f"the connection from module {source} to module {target} should run from a "
                "sensor to a hinge, or from a hinge to itself"
            )
    return tuple(sorted(Connection(*each) for each in fields.connections))


def _ids(fields: _Fields, body: Body) -> tuple[int | str, ...]:
    hinges = len(indices(body, "hinge"))
    if fields.ids and not len(fields.ids) == len(set(fields.ids)) == hinges:
        raise InputError(f"“ids” should hold a different name for each hinge, {hinges} in all")
    return fields.ids


def body_from_json(rows: Sequence[Any]) -> Body:
    """Rows of type, parent, slot and roll, parents first."""
    body = tuple(_module(index, row) for index, row in enumerate(rows))
    if fault := check_body(body):
        raise InputError(f"the body {fault}")
    for index in indices(body, "sensor"):
        if body[body[index].parent].type == "hinge":
            raise InputError(f"module {index} is a sensor, which cannot sit on a hinge")
    return body


def _module(index: int, row: Any) -> Module:
    if not (isinstance(row, list | tuple) and len(row) == 4):
        raise InputError(
            f'module {index} should be like ["hinge", 0, 1, 90]: type, parent, slot, roll'
        )
    name, *numbers = row
    if (kind := str(name).strip().lower()) not in SLOTS:
        raise InputError(f"module {index} should be a {', '.join(SLOTS)}, not “{str(name)[:40]}”")
    if (kind == "core") != (index == 0):
        raise InputError("a body has one core, and starts with it")
    if kind == "core":
        return Module("core")
    if not all(type(each) in (int, float) and each == int(each) for each in numbers):
        raise InputError(f"the parent, slot and roll of module {index} should be whole numbers")
    parent, slot, roll = map(int, numbers)
    if roll % 90:
        raise InputError(f"the roll of module {index} should be a multiple of 90, not {roll}")
    return Module(cast(ModuleType, kind), parent, slot, roll % 360)


def body_to_json(body: Body) -> list[list[Any]]:
    return [["core", None, None, 0], *map(list, body[1:])]


def to_document(walker: Phenotype, controller: str = "", settings: Json | None = None) -> Json:
    """Without a `controller`, only the body."""
    document: Json = {"kit": walker.kit.name, "body": body_to_json(walker.body)}
    if all(isinstance(each, int | str) for each in walker.hinge_ids):
        document["ids"] = list(walker.hinge_ids)
    if controller:
        values = walker.parameters
        document["controller"] = controller
        document[BRAIN_KEYS.get(controller, OTHER_BRAINS_KEY)] = (
            list(map(list, as_oscillators(values))) if controller == "sine" else list(values)
        )
        document["connections"] = list(map(list, walker.connections))
    document["settings"] = settings
    return {key: value for key, value in document.items() if value}


def write_walker(walker: Phenotype, controller: str = "", settings: Json | None = None) -> str:
    """A line for each key."""
    document = to_document(walker, controller, settings)
    lines = (f' "{key}": {orjson.dumps(value).decode()}' for key, value in document.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def without_names(text: str) -> str:
    """The same robot, with nothing in its file that could give its author away."""
    file = read_walker(text)
    if not is_ours(text):
        return write_robot(file.walker, "robot")
    has_brain = not file.walker.notes
    return write_walker(replace(file.walker, hinge_ids=()), file.controller if has_brain else "")

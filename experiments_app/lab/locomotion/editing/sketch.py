"""A design while it is worked on. Its document is our robot file."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from ...core.errors import InputError
from ...core.records import Json
from ..body.oscillator import STILL, as_oscillators
from ..body.phenotype import Phenotype
from ..controllers.controller import Controller
from ..controllers.genes import carried_over
from ..design import Design
from ..formats.walker_file import WalkerFile, from_document, to_document, write_walker
from ..settings import LEARNING, LocomotionSettings
from ..showing.files import evaluation_keys
from .gait import STARTER_CONTROLLER, starter_values, wired

QUICKEST = {"engine": "mujoco"}


@dataclass(frozen=True)
class Sketch:
    walker: Phenotype
    controller_name: str  # "" while it has no gait of its own
    conditions: Json  # the settings of its trial

    @classmethod
    def of(cls, document: Json) -> Self:
        return cls.of_file(from_document(document))[0]

    @classmethod
    def of_file(cls, file: WalkerFile) -> tuple[Self, list[str]]:
        """With notes on what it could not keep. Any body opens, whatever is installed here."""
        notes = []
        try:
            name = file.controller if _has_gait(file) else ""
        except InputError as error:
            name, notes = "", [f"Its gait was left out: {error}."]
        walker = replace(file.walker, notes=())
        if not name:
            walker = replace(walker, parameters=(), connections=())
        conditions, left_out = _usable(QUICKEST | file.settings, walker, name)
        return cls(walker, name, conditions), notes + left_out

    @property
    def document(self) -> Json:
        return to_document(self.walker, self.controller_name, self.conditions)

    @property
    def text(self) -> str:
        return write_walker(self.walker, self.controller_name, self.conditions)

    @property
    def values(self) -> Json:
        """The settings under which it walks."""
        return self.conditions | _makeup(self.walker, self.controller_name)

    @cached_property
    def settings(self) -> LocomotionSettings:
        return LocomotionSettings.parse(self.values)

    @property
    def controller(self) -> Controller:
        return Design(self.settings).controller

    @cached_property
    def walking(self) -> Phenotype:
        """With its own gait, or else with the starter gait."""
        if self.controller_name:
            return self.walker
        return wired(self.walker).with_parameters(starter_values(self.controller, self.walker))

    def with_body(self, walker: Phenotype) -> "Sketch":
        """The hinges that stay keep their gait, and new ones get the starter's."""
        name = self.controller_name if walker.hinges else ""
        if name:
            started = walker.with_parameters(starter_values(self.controller, walker))
            walker = carried_over(self.controller, self.walker, started)
        return self.of_file(WalkerFile(walker, name or STARTER_CONTROLLER, self.conditions))[0]


def _has_gait(file: WalkerFile) -> bool:
    walker = file.walker
    if not walker.parameters:
        return False
    controller = Design(LocomotionSettings.parse(_makeup(walker, file.controller))).controller
    if controller.has_revolve_brain and set(as_oscillators(walker.parameters)) == {STILL}:
        return False
    # Which hinges are coupled may depend on the controller's own settings.
    own = {
        key: value for key, value in file.settings.items() if key in type(controller).model_fields
    }
    needed = len(type(controller).parse(own).parameters(walker.body))
    if len(walker.parameters) != needed:
        raise InputError(f"it has {len(walker.parameters)} values, but this body needs {needed}")
    return True


def _makeup(walker: Phenotype, controller_name: str) -> Json:
    """The tree is the encoding that takes any body, in either kit."""
    controller = controller_name or STARTER_CONTROLLER
    return {"kit": walker.kit.name, "controller": controller, "encoding": "tree"}


def _usable(given: Json, walker: Phenotype, controller_name: str) -> tuple[Json, list[str]]:
    """Those of a file's settings that count in a trial here, and a note for each faulty one."""
    makeup = _makeup(walker, controller_name)
    settings, problems = LocomotionSettings.check(given | makeup | {"learning_trials": 0})
    problems += settings.missing_software() if settings else []
    notes = [f"A setting was left out. {problem}." for problem in problems]
    if not settings:
        return dict(QUICKEST), notes
    keys = evaluation_keys(settings) - {*makeup, *settings.keys_in(LEARNING)}
    keys -= {*settings.observing_keys(), *(key for each in problems for key in each.path[:1])}
    values = settings.model_dump(mode="json")
    return QUICKEST | {key: values[key] for key in given if key in keys}, notes

"""The parts that a condition's settings choose. Nothing else needs to know which they are.

Each is loaded when first needed, so a robot still replays when its learner is no longer installed.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from ..core.errors import InputError
from ..core.records import Individual, Json
from ..search.learners.learner import LEARNERS, Learner
from ..search.selections.selection import SELECTIONS, Selection
from .body.kits import KITS
from .body.phenotype import Phenotype
from .controllers.controller import CONTROLLERS, Controller
from .encodings.brain_genes import WithBrainGenes
from .encodings.encoding import Encoding, Genome, grown
from .encodings.fixed_body import FixedBody
from .metrics.axes import fitted
from .metrics.metric import METRICS, FurtherMetric, RobotMetric
from .settings import LocomotionSettings
from .tasks.task import TASKS, Task


class Design:
    def __init__(self, settings: LocomotionSettings) -> None:
        self.settings = settings

    @cached_property
    def encoding(self) -> Encoding:
        """Of body and brain together."""
        settings, controller = self.settings, self.controller
        if settings.body != "evolved":
            body = settings.given_body
            given = body.walker(settings.controller, controller)
            return FixedBody.model_construct(given=given, controller=controller, source=body.source)
        if (chosen := settings.fitted_encoding()).grows_brain_for(controller):
            return chosen
        return WithBrainGenes.model_construct(bodies=chosen, controller=controller)

    @cached_property
    def controller(self) -> Controller:
        return self.settings.part(CONTROLLERS, self.settings.controller)

    @cached_property
    def learner(self) -> Learner:
        return self.settings.part(LEARNERS, self.settings.learner)

    @cached_property
    def selection(self) -> Selection:
        return fitted(self.settings.part(SELECTIONS, self.settings.selection), self.settings)

    @cached_property
    def task(self) -> Task:
        return self.settings.part(TASKS, self.settings.task)

    @cached_property
    def metrics(self) -> Mapping[str, FurtherMetric]:
        return {name: self.settings.part(METRICS, name) for name in self.settings.metrics}

    @cached_property
    def robot_metrics(self) -> Mapping[str, RobotMetric]:
        return {key: each for key, each in self.metrics.items() if isinstance(each, RobotMetric)}

    @property
    def selects_for_speed(self) -> bool:
        return self.task.is_plain_speed and not self.settings.fitness_function

    @property
    def selects_for_a_rate(self) -> bool:
        """Whether fitness is in cm/s."""
        return self.task.is_a_rate and not self.settings.fitness_function

    def develop(self, genome: Genome) -> Phenotype:
        walker = replace(grown(self.encoding, genome), kit=KITS[self.settings.kit])
        if lacking := {module.type for module in walker.body} - walker.kit.pieces.keys():
            raise self.encoding.fault(f"grew a {min(lacking)}, which this kit lacks")
        given, wanted = len(walker.parameters), len(self.controller.parameters(walker.body))
        if given != wanted:
            # An encoding that grows the brain answers for it. Otherwise the controller does.
            culprit = self.encoding if self.encoding.is_plug_in() else self.controller
            raise culprit.fault(f"gives {given} values where this body needs {wanted}")
        return walker

    def newborn(self, stored_genome: Json) -> Phenotype:
        return self.develop(self.encoding.from_json(stored_genome))

    def adult(self, robot: Individual) -> Phenotype:
        """A robot as it was scored, with whatever it learned."""
        born, controller = self.newborn(robot.genome), self.controller
        if not robot.learned:
            return born
        return born.with_parameters(controller.from_json(robot.learned[controller.key]))

    def check(self, robot: Individual) -> None:
        """Raise unless `adult` gives a sound walker. An archive asks this of every robot."""
        encoding, controller = self.encoding, self.controller
        if encoding.always_grows and not (encoding.is_plug_in() or controller.is_plug_in()):
            genome = encoding.from_json(robot.genome)
            if not robot.learned:
                return
            body = encoding.body_of(genome)
            given = len(controller.from_json(robot.learned[controller.key]))
        else:
            walker = self.adult(robot)
            body, given = walker.body, len(walker.parameters)
        if given != len(controller.parameters(body)):
            raise InputError("its controller's values do not fit its body")

"""The settings of a locomotion experiment."""

import math
from collections.abc import Mapping, Set
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from pydantic import ValidationInfo, field_validator, model_validator

from ..core.composed import ComposedSettings, with_parts
from ..core.errors import InputError, Problem
from ..core.records import Json
from ..core.settings import Proposal, When, setting
from ..core.text_files import file_text
from ..physics.engine import ENGINES, installed_engines
from ..physics.trial import TrackedPoint
from ..physics.world import Terrain, World
from ..search.learners.learner import LEARNERS
from ..search.selections.selection import SELECTIONS
from . import defaults, given
from .body.kits import KITS
from .controllers.controller import CONTROLLERS
from .encodings.encoding import ENCODINGS, Encoding, Setup
from .formats.walker_file import check_for_slips
from .metrics import axes
from .metrics.columns import objection_to_metric, objection_to_selection
from .metrics.metric import METRICS
from .tasks.functions import find_function, installed_functions
from .tasks.task import TASKS

EVOLUTION, LEARNING, ROBOTS, TRIALS, GROUND = "Evolution", "Learning", "Robots", "Trials", "Ground"
# Friction, over that at which everything slides. With less, long bodies creep even when frozen.
GRIP_TO_EVOLVE = 1.1
LEARNS = When("learning_trials", at_least=1)
ON_A_SLOPE, ON_BUMPS = When("terrain", ("tilted",)), When("terrain", ("rough",))
BodyChoice: Any = Literal[*given.CHOICES]


class WalkerSettings(ComposedSettings):
    """The study's own. `LocomotionSettings` has those of the installed parts too."""

    choosers = {
        "selection": SELECTIONS,
        "learner": LEARNERS,
        "encoding": ENCODINGS,
        "controller": CONTROLLERS,
        "task": TASKS,
        "metrics": METRICS,
    }

    population: int = setting(
        100,
        "Population",
        "How many robots live at a time. Under MAP-Elites, how many the run starts with.",
        group=EVOLUTION,
        unit="robots",
        paper="100",
        main=True,
        ge=2,
        le=5_000,
    )
    offspring: int = setting(
        50,
        "Offspring",
        "How many children each generation adds before survivors are chosen.",
        group=EVOLUTION,
        unit="robots",
        paper="50",
        main=True,
        ge=1,
        le=5_000,
    )
    generations: int = setting(
        30,
        "Generations",
        "How long a run lasts, counting the random generation 0.",
        group=EVOLUTION,
        paper="30",
        main=True,
        ge=1,
        le=10_000,
    )
    selection: str = setting(
        "tournament",
        "Selection",
        "Who survives. AFPO shelters young lineages; MAP-Elites keeps the best of each kind.",
        group=EVOLUTION,
        paper="tournaments",
    )
    crossover_rate: float = setting(
        0.8,
        "Crossover rate",
        "The chance that a child mixes two parents instead of copying one.",
        group=EVOLUTION,
        paper="0.8",
        ge=0,
        le=1,
    )
    mutation_rate: float = setting(
        0.8,
        "Mutation rate",
        "The chance that a child gets one mutation.",
        group=EVOLUTION,
        paper="0.8",
        ge=0,
        le=1,
    )

    learning_trials: int = setting(
        0,
        "Learning trials",
        "How many trials each new robot spends on tuning its gait. 0 is no learning.",
        group=LEARNING,
        unit="trials",
        paper="0 and 100",
        main=True,
        ge=0,
        le=5_000,
    )
    learner: str = setting(
        "cma-es",
        "Learner",
        "How a robot searches for a better gait.",
        group=LEARNING,
        paper="CMA-ES",
        counts=LEARNS,
    )
    racing: bool = setting(
        False,
        "Racing",
        "Stops a learner's hopeless trials after a third or two thirds of their length.",
        group=LEARNING,
        paper="off",
        counts=LEARNS,
    )
    learning_start: Literal["inherited", "random"] = setting(
        "inherited",
        "Learning starts from",
        "The gait that a learning robot begins with.",
        group=LEARNING,
        paper="the inherited gait",
        choices={"inherited": "The inherited gait", "random": "A random gait"},
        counts=LEARNS,
    )
    inheritance: Literal["darwinian", "lamarckian"] = setting(
        "darwinian",
        "Inheritance",
        "Lamarckian children start learning from what their parents learned, hinge by hinge.",
        group=LEARNING,
        paper="Darwinian",
        choices={"darwinian": "Darwinian", "lamarckian": "Lamarckian"},
        counts=LEARNS,
    )

    kit: Literal["robogen", "revolve2"] = setting(
        "robogen",
        "Kit",
        "The modules and servos that robots are made of. Revolve2's are larger and far stronger.",
        group=ROBOTS,
        paper="RoboGen",
        choices={name: kit.title for name, kit in KITS.items()},
    )
    body: BodyChoice = setting(
        "evolved",
        "Body",
        "With a fixed body, only the gait evolves and is learned.",
        group=ROBOTS,
        paper="evolved",
        choices=given.CHOICES,
    )
    robot_file: str = setting(
        "",
        "Robot file",
        "One of ours (.json) or of Revolve's (.yaml), for a body that is fixed from a file.",
        group=ROBOTS,
        widget="file",
    )
    encoding: str = setting(
        "lsystem",
        "Encoding",
        "The kind of genome that a body grows from.",
        group=ROBOTS,
        paper="L-system grammars",
        counts=When("body", ("evolved",)),
    )
    controller: str = setting(
        "sine",
        "Controller",
        "What moves the hinges.",
        group=ROBOTS,
        paper="sine oscillators",
    )

    engine: Literal["pybullet", "mujoco"] = setting(
        next(iter(installed_engines())),  # PyBullet, where there is one
        "Physics engine",
        "MuJoCo is several times as fast, and the default where PyBullet is not installed.",
        group=TRIALS,
        paper="Gazebo with ODE",
        main=True,
        choices={name: info.label for name, info in ENGINES.items()},
    )
    trial_seconds: float = setting(
        30.0,
        "Trial length",
        "How long a robot walks for its score, in simulated time.",
        group=TRIALS,
        unit="s",
        paper="30",
        ge=1,
        le=600,
    )
    task: str = setting(
        "any",
        "Task",
        "Which movement counts as fitness.",
        group=TRIALS,
        paper="any direction",
    )
    tracked_point: TrackedPoint = setting(
        "centre-of-mass",
        "Point tracked",
        "Whose path is scored. A long body can swing its core forward without walking.",
        group=TRIALS,
        paper="the centre of mass in the text, the core in the authors' software",
        choices={"centre-of-mass": "Centre of mass", "core": "Core"},
    )
    fitness_function: str = setting(
        "",
        "Fitness function",
        "A function from an installed package, in place of the task's own.",
        group=TRIALS,
        max_length=200,
        pattern=r"^[^\x00]*$",
    )
    metrics: tuple[str, ...] = setting(
        (),
        "Further metrics",
        "To record, chart and export beside the usual ones.",
        group=TRIALS,
        max_length=50,
    )

    terrain: Terrain = setting(
        "flat",
        "Terrain",
        "The ground that every trial takes place on.",
        group=GROUND,
        paper="flat",
        choices={"flat": "Flat", "tilted": "Tilted", "rough": "Rough"},
        proposes=Proposal(
            "tilted",
            "task",
            "forward",
            "The task is now “Forward only”, since “Any direction” rewards rolling downhill.",
            for_all_conditions=True,
        ),
    )
    friction: float = setting(
        1.0,
        "Friction",
        "The coefficient of friction between robot and ground.",
        group=GROUND,
        paper="1.0",
        ge=0.05,
        le=2,
    )
    tilt_degrees: float = setting(
        5.0,
        "Tilt",
        "How steeply tilted ground rises ahead of the robot. Negative is downhill.",
        group=GROUND,
        unit="°",
        counts=ON_A_SLOPE,
        ge=-30,
        le=30,
    )
    bump_height: float = setting(
        2.0,
        "Bump height",
        "From the lowest to the highest point of rough ground.",
        group=GROUND,
        unit="cm",
        counts=ON_BUMPS,
        ge=0,
        le=5,
    )
    terrain_seed: int = setting(
        0,
        "Terrain seed",
        "Picks the bumps of rough ground, the same for every replicate.",
        group=GROUND,
        counts=ON_BUMPS,
        ge=0,
        le=2**32 - 1,
    )

    @property
    def world(self) -> World:
        return replace(
            KITS[self.kit].world,
            terrain=self.terrain,
            friction=self.friction,
            tilt_degrees=self.tilt_degrees,
            bump_height=self.bump_height / 100,
            seed=self.terrain_seed,
        )

    @property
    def is_lamarckian(self) -> bool:
        return self.inheritance == "lamarckian"

    @property
    def given_body(self) -> given.Given:
        return given.Given(self.body, self.robot_file, KITS[self.kit])

    def fitted_encoding(self) -> Encoding:
        encoding, controller = (
            self.part(ENCODINGS, self.encoding),
            self.part(CONTROLLERS, self.controller),
        )
        encoding.fit_to(Setup(KITS[self.kit], controller, self.controller))
        return encoding

    @classmethod
    def implied(cls, values: Mapping[str, Any]) -> Json:
        return {k: value for k, value in defaults.implied(values).items() if k in cls.model_fields}

    @classmethod
    def idle_choices(cls, values: Mapping[str, Any]) -> dict[str, list[str]]:
        kit = str((cls.defaults(values) | dict(values))["kit"])
        return {"body": given.names_lacking_in(kit)}

    @classmethod
    def choices_here(cls, key: str) -> Mapping[str, str] | None:
        if key == "engine":
            return {name: ENGINES[name].label for name in installed_engines()}
        if key == "fitness_function":
            return {"": "The task's own"} | {name: name for name in sorted(installed_functions())}
        if key in axes.KEYS:
            return axes.choices()
        return None

    @classmethod
    def observing_keys(cls) -> Set[str]:
        return {"metrics", *cls.keys_under("metrics")}

    def missing_software(self) -> list[Problem]:
        problems = []
        if self.engine not in (installed := installed_engines()):
            message = f"{ENGINES[self.engine].label} is not installed; use {' or '.join(installed)}"
            problems.append(Problem(("engine",), message))
        if self.fitness_function:
            try:
                find_function(self.fitness_function)
            except InputError as error:
                problems += error.problems
        return problems

    def require_installed(self) -> None:
        if problems := self.missing_software():
            raise InputError(problems)

    def launch_problems(self) -> list[Problem]:
        problems = super().launch_problems() + self.missing_software()
        problems += axes.problems(self, KITS[self.kit], self._evolves_flat_bodies())
        least = math.ceil(100 * GRIP_TO_EVOLVE * self.world.sliding_friction) / 100
        if self.friction < least:
            message = f"should be at least {least:g} at this tilt, or sliding counts as walking"
            problems.append(Problem(("friction",), message))
        try:
            check_for_slips(self.robot_file)
        except InputError as error:
            problems.append(Problem(("robot_file",), str(error)))
        return problems or self._robots_of_another_kit()

    def _evolves_flat_bodies(self) -> bool:
        with suppress(InputError):  # a part that is missing has been reported
            return self.body == "evolved" and self.fitted_encoding().is_flat
        return False

    def _robots_of_another_kit(self) -> list[Problem]:
        encoding = self.fitted_encoding() if self.body == "evolved" else None
        robots = encoding.given_robots() if encoding and not encoding.is_plug_in() else {}
        kits = {walker.kit.name for walker in robots.values()} - {self.kit}
        return [Problem(("kit",), f"should be “{kit}”, as in the starting robots") for kit in kits]

    @model_validator(mode="before")
    @classmethod
    def _a_map_records_its_axes(cls, values: Json) -> Json:
        return axes.recording_them(cls.implied(values) | values)

    @field_validator("robot_file")
    @classmethod
    def _is_a_robot_that_can_walk(cls, text: str, info: ValidationInfo) -> str:
        if not file_text(text):
            return ""
        given.check_can_walk(text, KITS[info.data.get("kit", "robogen")])
        return text

    def conflicts(self) -> list[Problem]:
        slope = self.world.sliding_friction
        cause = f"should be over {slope:.2f} at this tilt, or every robot slides away"
        sliding = [Problem(("friction",), cause)] if self.friction <= slope else []
        return [*sliding, *self.given_body.conflicts()]


if TYPE_CHECKING:
    LocomotionSettings = WalkerSettings
else:
    METRICS.screen(objection_to_metric)
    SELECTIONS.screen(objection_to_selection)
    LocomotionSettings = with_parts(WalkerSettings, "LocomotionSettings")

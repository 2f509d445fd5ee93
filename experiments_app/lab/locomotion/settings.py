"""The settings of a locomotion experiment."""

import math
from collections.abc import Mapping, Set
from typing import TYPE_CHECKING, Literal

from pydantic import field_validator, model_validator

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
from .body.geometry import is_self_touching
from .controllers.controller import CONTROLLERS
from .encodings.encoding import ENCODINGS
from .formats.robot_file import read_robot
from .formats.spelling import check_spelling
from .metrics.columns import objection_to_metric, objection_to_selection
from .metrics.metric import METRICS
from .tasks.functions import find_function, installed_functions
from .tasks.task import TASKS

EVOLUTION, LEARNING, ROBOTS, TRIALS, GROUND = "Evolution", "Learning", "Robots", "Trials", "Ground"
# Friction, over that at which everything slides. With less, long bodies creep even when frozen.
GRIP_TO_EVOLVE = 1.1
LEARNS = When("learning_trials", at_least=1)
ON_A_SLOPE, ON_BUMPS = When("terrain", ("tilted",)), When("terrain", ("rough",))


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
        "How many robots live at a time.",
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
        "Who breeds and who survives. AFPO shelters young lineages from old ones.",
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

    body: Literal["evolved", "spider", "gecko", "snake", "file"] = setting(
        "evolved",
        "Body",
        "With a fixed body, only the gait evolves and is learned.",
        group=ROBOTS,
        paper="evolved",
        choices={
            "evolved": "Evolved",
            "spider": "Fixed: spider",
            "gecko": "Fixed: gecko",
            "snake": "Fixed: snake",
            "file": "Fixed: from a robot file",
        },
    )
    robot_file: str = setting(
        "",
        "Robot file",
        "A Revolve robot (.yaml), for a body that is fixed from a file.",
        group=ROBOTS,
        widget="file",
        proposes=Proposal("", "body", "file", "The body now comes from the robot file."),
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
        return World(
            self.terrain,
            self.friction,
            self.tilt_degrees,
            self.bump_height / 100,
            self.terrain_seed,
        )

    @property
    def is_lamarckian(self) -> bool:
        return self.inheritance == "lamarckian"

    @classmethod
    def choices_here(cls, key: str) -> Mapping[str, str] | None:
        if key == "engine":
            return {name: ENGINES[name].label for name in installed_engines()}
        if key == "fitness_function":
            return {"": "The task's own"} | {name: name for name in sorted(installed_functions())}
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
        least = math.ceil(100 * GRIP_TO_EVOLVE * self.world.sliding_friction) / 100
        if self.friction < least:
            message = f"should be at least {least:g} at this tilt, or sliding counts as walking"
            problems.append(Problem(("friction",), message))
        try:
            check_spelling(self.robot_file)
        except InputError as error:
            problems.append(Problem(("robot_file",), str(error)))
        return problems

    @model_validator(mode="before")
    @classmethod
    def _a_robot_file_is_the_body(cls, values: Json) -> Json:
        return {"body": "file"} | values if str(values.get("robot_file", "")).strip() else values

    @field_validator("robot_file")
    @classmethod
    def _is_a_robot_that_can_walk(cls, text: str) -> str:
        if not file_text(text):
            return ""
        robot = read_robot(text).robot
        if not robot.hinges or is_self_touching(robot):
            check_spelling(text)  # the likelier cause
        if not robot.hinges:
            raise InputError("this body has no hinges, so it has no gait to find")
        if is_self_touching(robot):
            raise InputError("parts of this body overlap at rest, so it would get no fitness")
        return text

    def conflicts(self) -> list[Problem]:
        slope = self.world.sliding_friction
        faults = (
            (
                "friction",
                self.friction <= slope,
                f"should be over {slope:.2f} at this tilt, or every robot slides away",
            ),
            ("robot_file", self.body == "file" and not self.robot_file, "is needed for that body"),
            (
                "body",
                self.body != "file" and self.robot_file,
                "should be “file” to use the robot file",
            ),
        )
        return [Problem((key,), message) for key, found, message in faults if found]


if TYPE_CHECKING:
    LocomotionSettings = WalkerSettings
else:
    METRICS.screen(objection_to_metric)
    SELECTIONS.screen(objection_to_selection)
    LocomotionSettings = with_parts(WalkerSettings, "LocomotionSettings")

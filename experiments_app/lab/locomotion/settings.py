"""The settings of a locomotion experiment."""

import math
import re
from collections.abc import Mapping
from typing import Literal, Self

from pydantic import field_validator, model_validator

from ..core.errors import InputError, Problem
from ..core.records import Json, Preview
from ..core.settings import Proposal, Settings, setting
from ..physics.engine import ENGINES, installed_engines
from ..physics.trial import TrackedPoint
from ..physics.world import Terrain, World
from .body.geometry import is_self_touching
from .body.modules import MAX_MODULES
from .encodings.lsystem.develop import PAPER_MAX_MODULES
from .encodings.lsystem.genotype import read_genotype
from .formats.robot_file import read_robot
from .formats.spelling import check_spelling
from .showing.previews import grown, preview
from .tasks.functions import find_function, installed_functions

EVOLUTION, LEARNING, ROBOTS, TRIALS, GROUND = "Evolution", "Learning", "Robots", "Trials", "Ground"
# Friction, over that at which everything slides. With less, long bodies creep even when frozen.
GRIP_TO_EVOLVE = 1.1
FILE_NAME = re.compile(r"[^\n{}]{1,300}\.(?:ya?ml|txt|json)", re.IGNORECASE)


class LocomotionSettings(Settings):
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
    selection: Literal["tournament", "afpo"] = setting(
        "tournament",
        "Selection",
        "AFPO shelters young lineages from old ones, and adds a random robot each generation.",
        group=EVOLUTION,
        paper="tournaments",
        choices={"tournament": "Tournaments", "afpo": "Age-fitness Pareto (AFPO)"},
    )
    tournament_size: int = setting(
        2,
        "Tournament size",
        "Bigger tournaments favour the best more. With 1, selection is blind.",
        group=EVOLUTION,
        unit="robots",
        paper="2",
        ge=1,
        le=100,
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
    learning_sigma: float = setting(
        0.5,
        "Learning step (σ)",
        "How far from its start CMA-ES looks at first.",
        group=LEARNING,
        paper="0.5",
        ge=0.001,
        le=10,
    )
    learning_start: Literal["inherited", "random"] = setting(
        "inherited",
        "Learning starts from",
        "The gait that a learning robot begins with.",
        group=LEARNING,
        paper="the inherited gait",
        choices={"inherited": "The inherited gait", "random": "A random gait"},
    )
    inheritance: Literal["darwinian", "lamarckian"] = setting(
        "darwinian",
        "Inheritance",
        "Lamarckian children start learning from what their parents learned, hinge by hinge.",
        group=LEARNING,
        paper="Darwinian",
        choices={"darwinian": "Darwinian", "lamarckian": "Lamarckian"},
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
    genotype_file: str = setting(
        "",
        "Starting genotype",
        "A Revolve genotype (.txt). Generation 0 is then this robot and mutants of it.",
        group=ROBOTS,
        paper="none",
        widget="file",
    )
    max_modules: int = setting(
        PAPER_MAX_MODULES,
        "Largest body",
        "Growth stops at this size. Sensors do not count.",
        group=ROBOTS,
        unit="modules",
        paper="100",
        ge=2,
        le=MAX_MODULES,
    )
    feedback: bool = setting(
        True,
        "Sensor feedback",
        "Touch sensors and self-connections act on the oscillators. Off, gaits run open-loop.",
        group=ROBOTS,
        paper="on in the text, off in the authors' software",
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
    task: Literal["any", "forward", "target"] = setting(
        "any",
        "Task",
        "Which movement counts as fitness.",
        group=TRIALS,
        paper="any direction",
        choices={"any": "Any direction", "forward": "Forward only", "target": "Toward a target"},
    )
    tracked_point: TrackedPoint = setting(
        "centre-of-mass",
        "Point tracked",
        "Whose path is scored. A long body can swing its core forward without walking.",
        group=TRIALS,
        paper="the centre of mass in the text, the core in the authors' software",
        choices={"centre-of-mass": "Centre of mass", "core": "Core"},
    )
    target_x: float = setting(
        1.0,
        "Target to the right",
        "Where the target is, from the start. Negative is to the left.",
        group=TRIALS,
        unit="m",
        ge=-100,
        le=100,
    )
    target_y: float = setting(
        1.0,
        "Target ahead",
        "Where the target is, from the start. Negative is behind.",
        group=TRIALS,
        unit="m",
        ge=-100,
        le=100,
    )
    fitness_function: str = setting(
        "",
        "Fitness function",
        "A function from an installed package, in place of the task's own.",
        group=TRIALS,
        max_length=200,
        pattern=r"^[^\x00]*$",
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
        ge=-30,
        le=30,
    )
    bump_height: float = setting(
        2.0,
        "Bump height",
        "From the lowest to the highest point of rough ground.",
        group=GROUND,
        unit="cm",
        ge=0,
        le=5,
    )
    terrain_seed: int = setting(
        0,
        "Terrain seed",
        "Picks the bumps of rough ground, the same for every replicate.",
        group=GROUND,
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
    def selects_for_speed(self) -> bool:
        return self.task == "any" and not self.fitness_function

    @classmethod
    def choices_here(cls, key: str) -> Mapping[str, str] | None:
        if key == "engine":
            return {name: ENGINES[name].label for name in installed_engines()}
        if key == "fitness_function":
            return {"": "The task's own"} | {name: name for name in sorted(installed_functions())}
        return None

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
        problems = self.missing_software()
        least = math.ceil(100 * GRIP_TO_EVOLVE * self.world.sliding_friction) / 100
        if self.friction < least:
            message = f"should be at least {least:g} at this tilt, or sliding counts as walking"
            problems.append(Problem(("friction",), message))
        try:
            check_spelling(self.robot_file)
        except InputError as error:
            problems.append(Problem(("robot_file",), str(error)))
        return problems

    def previews(self) -> Mapping[str, Preview]:
        if self.genotype_file:
            return {"genotype_file": preview(grown(self.genotype_file, self.max_modules))}
        return {"robot_file": preview(read_robot(self.robot_file))} if self.robot_file else {}

    @model_validator(mode="before")
    @classmethod
    def _a_robot_file_is_the_body(cls, values: Json) -> Json:
        return {"body": "file"} | values if str(values.get("robot_file", "")).strip() else values

    @field_validator("robot_file", "genotype_file")
    @classmethod
    def _is_no_path(cls, text: str) -> str:
        if FILE_NAME.fullmatch(text.strip()):
            raise InputError(
                "takes the file's text, not its name; in a definition file, paste the text "
                "between two lines of '''"
            )
        return text

    @field_validator("genotype_file")
    @classmethod
    def _is_a_genotype(cls, text: str) -> str:
        if text.strip():
            read_genotype(text)
        return text if text.strip() else ""

    @field_validator("robot_file")
    @classmethod
    def _is_a_robot_that_can_walk(cls, text: str) -> str:
        if not text.strip():
            return ""
        robot = read_robot(text).robot
        if not robot.hinges or is_self_touching(robot):
            check_spelling(text)  # the likelier cause
        if not robot.hinges:
            raise InputError("this body has no hinges, so it has no gait to find")
        if is_self_touching(robot):
            raise InputError("parts of this body overlap at rest, so it would get no fitness")
        return text

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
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
            (
                "body",
                self.body != "evolved" and self.genotype_file,
                "should be “evolved” to start from a genotype",
            ),
            (
                "offspring",
                self.selection == "afpo" and self.offspring < 2,
                "should be at least 2, since AFPO makes one of them a random robot",
            ),
        )
        if problems := [Problem((key,), message) for key, found, message in faults if found]:
            raise InputError(problems)
        return self

"""The locomotion study: modular walkers that grow from L-systems (Miras et al. 2020)."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Any

from ..core.records import Download, Individual, Job, Json, Outcome, Step
from ..core.study import CHECK, REPLAY, SCORE, Study
from ..physics.engine import ENGINES, installed_engines
from ..physics.trial import Simulator
from .classics import CLASSICS
from .encodings.fixed_body import adult, encoding
from .evolution.costs import run_cost
from .evolution.evaluation import live
from .evolution.metrics import ROBOT_METRICS, SAMPLE_METRICS
from .evolution.run import LIVES, Evolution
from .formats import files
from .formats.robot_file import read_robot, write_robot
from .paper import PAPER
from .presets import PRESETS
from .settings import LocomotionSettings
from .showing import methods as wording
from .showing import questions
from .showing.description import describe
from .showing.picture import picture
from .tasks.functions import installed_functions

# Evolution adds little to a long lifetime of learning when the body is fixed.
GAIT_SEARCH = {"population": 4, "offspring": 2, "generations": 4, "learning_trials": 100}


class Locomotion(Study[LocomotionSettings]):
    name = "locomotion"
    title = "Walking robots"
    summary = "Modular robots evolve their bodies and brains to walk, and may learn as they live."
    version = 2
    paper = PAPER
    settings_model = LocomotionSettings
    metrics = SAMPLE_METRICS
    robot_metrics = ROBOT_METRICS
    presets = PRESETS
    champion_questions = (REPLAY,)
    final_questions = (CHECK,)
    file_suffixes = files.READABLE

    def start(self, settings: LocomotionSettings, seed: int, founder: Individual | None) -> Json:
        settings.require_installed()
        return Evolution.start(settings, seed).to_json()

    def jobs(self, state: Json) -> Sequence[Job]:
        return Evolution.from_json(state).jobs()

    def work(self, payload: Json, deadline: float) -> Outcome:
        return (live if payload["kind"] == LIVES else questions.answer)(payload, deadline)

    def absorb(self, state: Json, results: Sequence[Json]) -> Step:
        return Evolution.from_json(state).absorb(results)

    def estimate(self, settings: LocomotionSettings) -> float:
        return run_cost(settings)

    def headline(self, settings: LocomotionSettings) -> tuple[str, str]:
        key = "speed" if settings.selects_for_speed else "fitness"
        return f"{key}_mean", key

    def scale(self, settings: LocomotionSettings, metric: str) -> str:
        return wording.fitness(settings) if metric == SCORE or "fitness" in metric else ""

    def methods(self, settings: LocomotionSettings) -> str:
        return wording.methods(settings)

    def packages(self, settings: LocomotionSettings) -> Sequence[str]:
        names = [ENGINES[settings.engine].distribution, "numpy"]
        if settings.learning_trials:
            names.append("cma")
        function = settings.fitness_function and installed_functions().get(
            settings.fitness_function
        )
        if function and function.dist:
            names.append(function.dist.name)
        return names

    def alternatives(self, settings: LocomotionSettings) -> Mapping[str, Json]:
        others = (name for name in installed_engines() if name != settings.engine)
        return {ENGINES[name].label: {"engine": name} for name in others}

    def population_axes(self, settings: LocomotionSettings) -> Sequence[str]:
        return super().population_axes(settings) or ("size", "speed")

    def front_axes(self, settings: LocomotionSettings) -> Sequence[str]:
        return ("age", "fitness") if settings.selection == "afpo" else ()

    def warm_up(self) -> None:
        spider = CLASSICS["spider"]
        for engine in installed_engines():
            with Simulator(engine, spider.robot) as simulator:
                simulator.run(spider.controller(feedback=True), seconds=0.25)

    def anonymous(self, settings: LocomotionSettings) -> LocomotionSettings:
        plain = {}
        if settings.robot_file:
            plain["robot_file"] = write_robot(read_robot(settings.robot_file), "robot")
        if settings.fitness_function:
            # Too short to give the name away, yet it tells one experiment's functions apart.
            digest = blake2b(settings.fitness_function.encode(), digest_size=2).hexdigest()
            plain["fitness_function"] = f"withheld-{digest}"
        return settings.model_copy(update=plain)

    def read_state(self, state: Json) -> tuple[LocomotionSettings, int]:
        evolution = Evolution.from_json(state)
        return evolution.settings, evolution.seed

    def check_robot(self, settings: LocomotionSettings, robot: Individual) -> None:
        adult(settings, robot)

    def describe(self, settings: LocomotionSettings, robot: Individual) -> Json:
        return dict(describe(settings, robot))

    def picture(self, settings: LocomotionSettings, robot: Individual) -> str:
        return picture(encoding(settings).phenotype(robot.genome))

    def question(
        self, settings: LocomotionSettings, seed: int, robot: Individual, kind: str, options: Json
    ) -> Job:
        return questions.question(settings, robot, kind, options)

    def downloads(self, settings: LocomotionSettings, robot: Individual) -> Sequence[Download]:
        return files.downloads(robot)

    def write(self, settings: LocomotionSettings, robot: Individual, suffix: str) -> str:
        return files.write(settings, robot, suffix)

    def evaluate(self, text: str, suffix: str, overrides: Mapping[str, Any], trial: bool) -> Json:
        return files.evaluate(text, suffix, overrides, trial)

    def sequels(self, settings: LocomotionSettings, robot: Individual) -> Mapping[str, Json]:
        sequels: dict[str, Json] = {}
        if "genotype" in robot.genome:
            sequels["Evolve on from this robot"] = {"genotype_file": robot.genome["genotype"]}
        if robot.metrics["hinge_count"] and robot.score is not None:
            body = {"body": "file", "robot_file": self.write(settings, robot, ".yaml")}
            sequels["Learn a gait for this body"] = body | {"genotype_file": ""} | GAIT_SEARCH
        return sequels

    def changes(self, settings: LocomotionSettings, parent: Individual, child: Individual) -> str:
        return wording.changes(parent, child)


STUDY = Locomotion()

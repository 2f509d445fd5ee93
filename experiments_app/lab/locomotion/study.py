"""The locomotion study: modular walkers, made of replaceable parts (Miras et al. 2020)."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import blake2b
from typing import Any

from ..core.errors import InputError
from ..core.film import Film
from ..core.maps import MAP_COVERAGE, QD_SCORE, Grid
from ..core.records import Download, Individual, Job, Json, Metric, Outcome, Preview, Step
from ..core.showing import Replayed
from ..core.study import CHECK, REPLAY, SCORE, Study
from ..core.words import counted
from ..physics.engine import ENGINES, installed_engines
from ..physics.trial import Simulator
from ..search.selections.mapping import MapSelection
from .classics import CLASSICS
from .design import Design
from .editing.editor import WalkerEditor
from .encodings.encoding import ENCODINGS
from .evolution.costs import kinds_of, run_cost
from .evolution.evaluation import evaluate_batch
from .evolution.payloads import EVALUATE, Batch, Evaluated
from .evolution.run import Evolution
from .formats.walker_file import is_a_walkers, without_names
from .metrics.metric import METRICS, PerRobotMetric, further_metric
from .metrics.standard import ROBOT_METRICS, SAMPLE_METRICS, averaged
from .paper import PAPER
from .presets import PRESETS
from .settings import LEARNING, LocomotionSettings
from .showing import files, methods, questions, trajectory
from .showing.description import describe
from .showing.evaluate import READABLE, evaluate
from .showing.film import film
from .showing.picture import picture
from .showing.transfer import WalkerTransfer
from .tasks.functions import installed_functions

# Evolution adds little to a long lifetime of learning when the body is fixed.
GAIT_SEARCH = {
    "population": 4,
    "offspring": 2,
    "generations": 4,
    "selection": "tournament",  # not every selection works with these numbers, or with one body
    "learning_trials": 100,
}
USUAL_WORKERS = 4  # for a caller that does not say how many it has
OF_FITNESS = (SCORE, "fitness", "fitness_mean", "fitness_best", "champion_fitness")


class Locomotion(Study[LocomotionSettings]):
    """What plans and reports never fails for a part that is gone; what needs the part does."""

    name = "locomotion"
    title = "Walking robots"
    summary = "Modular robots evolve their bodies and brains to walk, and may learn as they live."
    version = 2
    paper = PAPER
    settings_model = LocomotionSettings
    metrics = SAMPLE_METRICS
    robot_metrics = ROBOT_METRICS
    presets = PRESETS
    picture_unit = "mm"
    has_film = True
    champion_questions = (REPLAY,)
    final_questions = (CHECK,)
    file_suffixes = READABLE
    robot_changes = ("before_learning", "freeze", "cut", "sensors_off")
    transfer = WalkerTransfer()
    editor = WalkerEditor()

    # Evolving

    def start(self, settings: LocomotionSettings, seed: int, founder: Individual | None) -> Json:
        settings.require_installed()
        return Evolution.start(settings, seed).to_json()

    def jobs(self, state: Json) -> Sequence[Job]:
        return self.jobs_for(state, USUAL_WORKERS)

    def jobs_for(self, state: Json, workers: int) -> Sequence[Job]:
        return Evolution.from_json(state).jobs(workers)

    def work(self, payload: Json, deadline: float) -> Outcome:
        if payload["kind"] == EVALUATE:
            return evaluate_batch(Batch(**payload), deadline)
        return questions.answer(questions.Asked(**payload), deadline)

    def absorb(self, state: Json, results: Sequence[Json]) -> Step:
        return Evolution.from_json(state).absorb([Evaluated(**result) for result in results])

    def packages(self, settings: LocomotionSettings) -> Sequence[str]:
        names = [ENGINES[settings.engine].distribution, "numpy"]
        for _, registry, name in settings.chosen():
            if part := registry.working().get(name):
                names += part.packages
        function = settings.fitness_function and installed_functions().get(
            settings.fitness_function
        )
        if function and function.dist:
            names.append(function.dist.name)
        return names

    def warm_up(self) -> None:
        spider = CLASSICS["spider"]
        for engine in installed_engines():
            with Simulator(engine, spider.robot) as simulator:
                simulator.run(spider.controller(feedback=True), seconds=0.25)

    def read_state(self, state: Json) -> tuple[LocomotionSettings, int]:
        evolution = Evolution.from_json(state)
        evolution.remembered.check()
        return evolution.settings, evolution.seed

    def check_robot(self, settings: LocomotionSettings, robot: Individual) -> None:
        Design(settings).check(robot)

    def robot_check(self, settings: LocomotionSettings) -> Callable[[Individual], None]:
        return Design(settings).check

    # Planning and reporting

    def metrics_of(self, conditions: Iterable[LocomotionSettings]) -> Sequence[Metric]:
        further = {}
        for settings in conditions:
            for metric, is_a_robots in _further_metrics(settings):
                further[metric.key] = averaged(metric) if is_a_robots else metric
            with suppress(InputError):
                further |= {each.key: each for each in Design(settings).selection.metrics}
        return [*SAMPLE_METRICS, *further.values()]

    def robot_metrics_of(self, conditions: Iterable[LocomotionSettings]) -> Sequence[Metric]:
        found = (pair for settings in conditions for pair in _further_metrics(settings))
        return [*ROBOT_METRICS, *dict.fromkeys(each for each, is_a_robots in found if is_a_robots)]

    def estimate(self, settings: LocomotionSettings) -> float:
        return run_cost(settings)

    def cost_kinds(self, settings: LocomotionSettings) -> Sequence[str]:
        return kinds_of(settings)

    def headline(self, settings: LocomotionSettings) -> tuple[str, str]:
        measure = "fitness"
        with suppress(InputError):
            measure = "speed" if Design(settings).selects_for_speed else measure
        # A map keeps slow kinds of robot on purpose, so its mean falls as it succeeds.
        return f"{measure}_{'best' if self.map_grid(settings) else 'mean'}", measure

    def scale(self, settings: LocomotionSettings, metric: str) -> str:
        if metric in (MAP_COVERAGE.key, QD_SCORE.key) and (grid := self.map_grid(settings)):
            summed = f", summing {self.scale(settings, SCORE)}" if metric == QD_SCORE.key else ""
            return f"of a map of {grid}{summed}"
        return methods.fitness(Design(settings)) if metric in OF_FITNESS else ""

    def ranking_keys(self, settings: LocomotionSettings) -> Collection[str]:
        return {*self.trial_keys(settings), "kit"} - settings.keys_under("controller")

    def methods(self, settings: LocomotionSettings) -> str:
        return methods.methods(Design(settings))

    def alternatives(self, settings: LocomotionSettings) -> Mapping[str, Json]:
        others = (name for name in installed_engines() if name != settings.engine)
        return {ENGINES[name].label: {"engine": name} for name in others}

    def population_axes(self, settings: LocomotionSettings) -> Sequence[str]:
        return super().population_axes(settings) or ("size", "speed")

    def front_axes(self, settings: LocomotionSettings) -> Sequence[str]:
        with suppress(InputError):
            axes = Design(settings).selection.front_axes
            if {*axes} <= {metric.key for metric in self.robot_metrics_of([settings])}:
                return axes
        return ()

    def map_grid(self, settings: LocomotionSettings) -> Grid | None:
        with suppress(InputError):
            if isinstance(selection := Design(settings).selection, MapSelection):
                return selection.grid
        return None

    def previews(self, settings: LocomotionSettings) -> Mapping[str, Preview]:
        return files.previews(Design(settings))

    def anonymous(self, settings: LocomotionSettings) -> LocomotionSettings:
        plain = {}
        if settings.robot_file:
            plain["robot_file"] = without_names(settings.robot_file)
        for encoding in ENCODINGS.working().values():  # a setting that does not count is kept too
            plain |= encoding.without_names(vars(settings))
        if settings.fitness_function:
            # Too short to give the name away, yet it tells one experiment's functions apart.
            digest = blake2b(settings.fitness_function.encode(), digest_size=2).hexdigest()
            plain["fitness_function"] = f"withheld-{digest}"
        return settings.model_copy(update=plain)

    # Showing

    def describe(self, settings: LocomotionSettings, robot: Individual) -> Json:
        return dict(describe(Design(settings), robot))

    def picture(self, settings: LocomotionSettings, robot: Individual) -> str:
        return picture(Design(settings).newborn(robot.genome))

    def question(
        self, settings: LocomotionSettings, seed: int, robot: Individual, kind: str, options: Json
    ) -> Job:
        return questions.question(Design(settings), robot, kind, options)

    def trial_keys(self, settings: LocomotionSettings) -> Collection[str]:
        of_its_life = {"kit", "controller", *settings.keys_in(LEARNING), *settings.observing_keys()}
        return files.evaluation_keys(settings) - of_its_life

    def read_replay(self, answer: Json) -> Replayed:
        return trajectory.read_replay(answer)

    def film(self, settings: LocomotionSettings, robot: Individual, replay: Json) -> Film:
        return film(Design(settings).newborn(robot.genome), replay)

    def downloads(self, settings: LocomotionSettings, robot: Individual) -> Sequence[Download]:
        return list(files.writers(Design(settings), robot))

    def write(self, settings: LocomotionSettings, robot: Individual, suffix: str) -> str:
        return files.write(Design(settings), robot, suffix)

    def reads(self, text: str, suffix: str) -> bool:
        return is_a_walkers(text) if suffix == ".json" else suffix in READABLE

    def evaluate(self, text: str, suffix: str, overrides: Mapping[str, Any], trial: bool) -> Json:
        return evaluate(text, suffix, overrides, trial)

    def sequels(self, settings: LocomotionSettings, robot: Individual) -> Mapping[str, Json]:
        encoding, sequels = Design(settings).encoding, {}
        if changes := encoding.settings_to_continue(encoding.from_json(robot.genome)):
            sequels["Evolve on from this robot"] = changes
        if robot.metrics["hinge_count"] and robot.score is not None:
            body = {"body": "file", "robot_file": self.write(settings, robot, ".json")}
            sequels["Learn a gait for this body"] = body | GAIT_SEARCH
        return sequels

    def changes(self, settings: LocomotionSettings, parent: Individual, child: Individual) -> str:
        encoding = Design(settings).encoding
        found = encoding.differences(*(encoding.from_json(r.genome) for r in (parent, child)))
        if growth := (child.metrics["size"] or 0) - (parent.metrics["size"] or 0):
            found.append(f"{counted(abs(growth), 'module')} {'more' if growth > 0 else 'fewer'}")
        return "; ".join(found) or "the same genome"


def _further_metrics(settings: LocomotionSettings) -> Iterator[tuple[Metric, bool]]:
    """Those that are installed, each with whether it measures single robots."""
    for name in settings.metrics:
        if part := METRICS.working().get(name):
            yield further_metric(name, part), issubclass(part, PerRobotMetric)


STUDY = Locomotion()

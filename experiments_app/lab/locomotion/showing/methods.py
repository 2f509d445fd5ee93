"""A condition, put into words for a paper's methods section."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from ...core.errors import InputError
from ...core.parts import Part
from ...physics.engine import ENGINES
from ..body.kits import KITS
from ..design import Design
from ..metrics.metric import METRICS


def methods(design: Design) -> str:
    topics = (_robots, _evolution, _learning, _trials)
    return " ".join(sentence for topic in topics for sentence in topic(design))


def _sentence_on(kind: str, name: str, part: Callable[[], Part]) -> str:
    """It gives no cause, since that may name a package, which a blind link must not."""
    try:
        return part().methods()
    except InputError:
        return f"[The {kind} “{name}” is not described here: a plug-in is missing or has failed.]"


def fitness(design: Design) -> str:
    """What fitness is. Conditions for which this differs cannot be compared on it."""
    settings = design.settings
    point = "the core" if settings.tracked_point == "core" else "the centre of mass"
    try:
        goal = design.task.goal(point)
    except InputError:
        goal = f"the score for “{settings.task}”, tracking {point}"
    if settings.fitness_function:
        return f"given by the function “{settings.fitness_function}”, which was told {goal}"
    return goal


def _robots(design: Design) -> Iterator[str]:
    settings = design.settings
    body = settings.encoding if settings.body == "evolved" else settings.body
    if on_the_kit := KITS[settings.kit].methods:
        yield on_the_kit
    yield _sentence_on("encoding", body, lambda: design.encoding)
    yield _sentence_on("controller", settings.controller, lambda: design.controller)
    with suppress(InputError):
        if design.task.course and design.controller.steers:
            yield "Robots steered by damping the hinges on the side towards which they had to turn."


def _evolution(design: Design) -> Iterator[str]:
    settings = design.settings
    yield (
        f"A population of {settings.population:,} evolved for {settings.generations:,} "
        f"generations, counting the first, with {settings.offspring:,} children in each later one "
        f"(crossover rate {settings.crossover_rate:g}, mutation rate {settings.mutation_rate:g})."
    )
    yield _sentence_on("selection", settings.selection, lambda: design.selection)


def _learning(design: Design) -> Iterator[str]:
    settings = design.settings
    if not settings.learning_trials:
        return
    yield (
        f"Each new robot tuned its controller for {settings.learning_trials:,} trials, starting "
        f"from {settings.learning_start} values, and kept the best."
    )
    yield (
        "Inherited hinges started from their parent's learned values, and that starting gait "
        "counted as a candidate (Lamarckian inheritance)."
        if settings.is_lamarckian
        else "Learned values were not passed on."
    )
    if settings.racing:
        yield (
            "A trial was stopped after a third or two thirds of its length if it was behind most "
            "of the robot's recent trials (racing); only complete trials could be kept."
        )
    yield _sentence_on("learner", settings.learner, lambda: design.learner)


def _trials(design: Design) -> Iterator[str]:
    settings = design.settings
    ground = {
        "flat": "flat ground",
        "tilted": f"ground tilted by {settings.tilt_degrees:g}°",
        "rough": f"rough ground (bumps of up to {settings.bump_height:g} cm, "
        f"seed {settings.terrain_seed})",
    }[settings.terrain]
    kit, unfit = KITS[settings.kit], "simulation failed"
    if not kit.allows_overlap:
        unfit = f"parts overlapped at rest, or whose {unfit},"
    yield (
        f"A trial lasted {settings.trial_seconds:g} s in {ENGINES[settings.engine].label}, on "
        f"{ground} with friction {settings.friction:g}. Fitness was {fitness(design)}. Robots "
        f"whose {unfit} got none."
    )
    with suppress(InputError):
        if kit.settles and not design.encoding.is_flat:
            yield "Bodies that were not flat came to rest before the clock started."
    for name in settings.metrics:
        yield _sentence_on("metric", name, partial(settings.part, METRICS, name))

"""A condition, put into words for a paper's methods section."""

from collections.abc import Iterator

from ...core.errors import InputError
from ...core.parts import naming_plug_ins
from ...physics.engine import ENGINES
from ..design import Design


def methods(design: Design) -> str:
    sentences: list[str] = []
    for topic in (_robots, _evolution, _learning, _trials):
        try:
            with naming_plug_ins():
                sentences += topic(design)
        except InputError as error:
            sentences.append(f"[Part of this description is missing: {error}.]")
    return " ".join(sentences)


def fitness(design: Design) -> str:
    """What fitness is. Conditions for which this differs cannot be compared on it."""
    settings = design.settings
    point = "the core" if settings.tracked_point == "core" else "the centre of mass"
    try:
        with naming_plug_ins():
            goal = design.task.goal(point)
    except InputError:
        goal = f"the score for “{settings.task}”, tracking {point}"
    if settings.fitness_function:
        return f"given by the function “{settings.fitness_function}”, which was told {goal}"
    return goal


def _robots(design: Design) -> Iterator[str]:
    yield design.encoding.methods()
    yield design.controller.methods()


def _evolution(design: Design) -> Iterator[str]:
    settings = design.settings
    yield (
        f"A population of {settings.population:,} evolved for {settings.generations:,} "
        f"generations, counting the first, with {settings.offspring:,} children in each later one "
        f"(crossover rate {settings.crossover_rate:g}, mutation rate {settings.mutation_rate:g})."
    )
    yield design.selection.methods()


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
    yield design.learner.methods()


def _trials(design: Design) -> Iterator[str]:
    settings = design.settings
    ground = {
        "flat": "flat ground",
        "tilted": f"ground tilted by {settings.tilt_degrees:g}°",
        "rough": f"rough ground (bumps of up to {settings.bump_height:g} cm, "
        f"seed {settings.terrain_seed})",
    }[settings.terrain]
    yield (
        f"A trial lasted {settings.trial_seconds:g} s in {ENGINES[settings.engine].label}, on "
        f"{ground} with friction {settings.friction:g}. Fitness was {fitness(design)}. Robots "
        "whose parts overlapped at rest, or whose simulation failed, got none."
    )
    yield from (metric.methods() for metric in design.metrics.values())

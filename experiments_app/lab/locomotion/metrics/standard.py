"""What is measured of each walker and of each generation."""

from collections.abc import Sequence
from statistics import fmean

from ...core.records import Individual, Metric
from ...core.words import lowered
from ..body.descriptors import descriptors
from ..body.measures import measures
from ..body.modules import Body

SPEED = "cm/s"
FITNESS_HELP = "What selection acts on: in cm/s, unless a fitness function of your own gives it."

BODY_METRICS = (
    Metric("size", "Size", "modules", "The core, bricks and hinges."),
    Metric("limbs", "Limbs", "", "Ends of limbs, over the most that a body of this size can have."),
    Metric(
        "length_of_limbs", "Length of limbs", "", "The share of modules that lie within a limb."
    ),
    Metric("proportion", "Proportion", "", "The body's shorter side over its longer."),
    Metric("branching", "Branching", "", "Modules with every slot filled, over the most possible."),
    Metric("coverage", "Coverage", "", "The share of its bounding rectangle that the body fills."),
    Metric("joints", "Joints", "", "Hinges that move something, over the most possible."),
    Metric("symmetry", "Symmetry", "", "The share of modules mirrored across the better axis."),
    Metric("sensors", "Sensors", "", "The share of free slots that hold a touch sensor."),
    Metric("width", "Width", "cells", "From left to right."),
    Metric("height", "Length", "cells", "From front to back."),
    Metric("extremities", "Extremities", "modules", "Modules that end a limb."),
    Metric("extensiveness", "Modules within limbs", "modules", "Modules with exactly one child."),
    Metric(
        "branching_modules_count", "Branch points", "modules", "Modules with every slot filled."
    ),
    Metric("hinge_count", "Hinges", "modules"),
    Metric("active_hinges_count", "Active hinges", "modules", "Hinges that carry another module."),
    Metric("brick_count", "Bricks", "modules"),
    Metric("touch_sensor_count", "Touch sensors", "modules"),
)
# Revolve2's. Unlike those above, they follow a body out of the plane.
MEASURES_3D = (
    Metric("depth", "Length in 3D", "cells", "From front to back."),
    Metric("width_3d", "Width in 3D", "cells", "From left to right."),
    Metric("height_3d", "Height in 3D", "cells", "From bottom to top."),
    Metric("branching_3d", "Branching in 3D", "", "Full modules, over the most for its bricks."),
    Metric("limbs_3d", "Limbs in 3D", "", "Ends of limbs, over the most for its size."),
    Metric("length_of_limbs_3d", "Length of limbs in 3D", "", "The share of modules within limbs."),
    Metric("coverage_3d", "Coverage in 3D", "", "The share of its bounding box that it fills."),
    Metric(
        "proportion_3d", "Proportion in 3D", "", "Its shorter side over its longer, from above."
    ),
    Metric("symmetry_3d", "Symmetry in 3D", "", "The share mirrored in type, in the best plane."),
)
_AVERAGED = (
    Metric("speed", "Speed", SPEED, "Of the tracked point, straight from start to end."),
    Metric("fitness", "Fitness", "", FITNESS_HELP),
    Metric("speed_before", "Speed before learning", SPEED, "With the gait that learning began at."),
    Metric("learning_delta", "Learning delta", SPEED, "Speed after learning minus speed before."),
    *BODY_METRICS,
)
_AGE = Metric("age", "Age", "generations", "Since its oldest ancestor was made at random.")
ROBOT_METRICS = (*_AVERAGED, _AGE, *MEASURES_3D)


def body_metrics(body: Body) -> dict[str, float]:
    """The values of `BODY_METRICS` and `MEASURES_3D`."""
    flat, solid = descriptors(body), measures(body)
    in_3d = {metric.key: solid[metric.key.removesuffix("_3d")] for metric in MEASURES_3D}
    return {"size": flat.pop("absolute_size"), **flat, **in_3d}


def averaged(metric: Metric) -> Metric:
    """The sample metric that is a robot metric's mean over the population."""
    return Metric(f"{metric.key}_mean", f"Mean {lowered(metric.label)}", metric.unit, metric.help)


_SPEED, *_OTHERS = _AVERAGED
SAMPLE_METRICS = (
    averaged(_SPEED),
    Metric("speed_best", "Best speed", SPEED, "Of the fastest robot alive."),
    Metric("fitness_best", "Best fitness", "", "Of the fittest robot alive."),
    Metric("champion_fitness", "Champion's fitness", "", "Of the fittest robot ever born."),
    *map(averaged, _OTHERS),
    Metric("failed_trials", "Failed trials", "trials", "Simulations that have blown up so far."),
    Metric(
        "self_touching", "Self-touching robots", "robots", "Born so far with parts that overlap."
    ),
    *map(averaged, MEASURES_3D),
)


def mean_of(population: Sequence[Individual], key: str) -> float | None:
    values = _values(population, key)
    return fmean(values) if values else None


def best_of(population: Sequence[Individual], key: str) -> float | None:
    return max(_values(population, key), default=None)


def _values(population: Sequence[Individual], key: str) -> list[float]:
    """Robots that lack a value, as self-touching ones lack a speed, are left out."""
    return [value for robot in population if (value := robot.metrics.get(key)) is not None]

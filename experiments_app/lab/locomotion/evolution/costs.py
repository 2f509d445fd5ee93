"""What walkers cost to score, and how to share them out between jobs."""

import math
from collections.abc import Sequence

from ...core.errors import InputError
from ...physics.engine import cpu_seconds
from ..body.kits import KITS
from ..design import Design
from ..encodings.encoding import FIRST_HINGES, LAST_HINGES
from ..metrics.metric import METRICS, RobotMetric
from ..settings import LocomotionSettings
from .evaluation import trials_of

# A job costs about 8 ms of bookkeeping, and workers wait for a generation's last job to end.
LONGEST_BATCH = 0.9
SHORTEST_BATCH = 0.04
SHARE_OF_A_ROUND = 0.9  # of the work that is left; the rest evens out what the costs got wrong

GENERATIONS_OF_GROWTH = 15
# Of the children that are crossed or mutated, the share that is no repeat of an earlier robot.
# Much of a grammar or a network is never expressed, and the less so the more alike parents are.
NEW_SHARES = {"lsystem": 0.73, "cppn": 0.83}
NEW_SHARES_OF_LSYSTEMS = {"tournament": 0.6, "elitist": 0.45}
SECONDS_PER_BIRTH = 0.001
SECONDS_TO_BUILD = 0.003
RACING_SHARE = 0.6  # of the time that learning trials take
RECORDING_SHARE = 0.3  # of a trial's cost


def trial_cost(settings: LocomotionSettings, hinges: int) -> float:
    servo = KITS[settings.kit].servo
    return cpu_seconds(settings.engine, servo, hinges, settings.trial_seconds, settings.world)


def evaluation_cost(settings: LocomotionSettings, hinges: int) -> float:
    trial = trial_cost(settings, hinges)
    trials = trials_of(settings, hinges)
    effort = 1 + (trials - 1) * (RACING_SHARE if settings.racing else 1)
    return SECONDS_TO_BUILD + (effort + _trials_for_metrics(settings, trials > 1)) * trial


def _trials_for_metrics(settings: LocomotionSettings, learns: bool) -> float:
    """They measure a robot's last trial, which one that has learned takes once more."""
    parts = (METRICS.working().get(name) for name in settings.metrics)
    measuring = [part for part in parts if part and issubclass(part, RobotMetric)]
    records = any(part.needs_recording for part in measuring)
    return (learns + RECORDING_SHARE * records) if measuring else 0


def batches(costs: Sequence[float], workers: int) -> list[list[int]]:
    """Indices in groups, the costliest first. They come in rounds of one for each worker.

    The rounds shrink, so that the workers end together. A lone worker waits for nobody.
    """
    groups: list[list[int]] = []
    share = SHARE_OF_A_ROUND / workers if workers > 1 else math.inf
    rest, size, room = sum(costs), 0.0, 0.0
    for index in sorted(range(len(costs)), key=lambda i: -costs[i]):
        if costs[index] > room or not groups:
            if len(groups) % workers == 0:
                size = min(max(rest * share, SHORTEST_BATCH), LONGEST_BATCH)
            groups.append([])
            room = size
        groups[-1].append(index)
        room -= costs[index]
        rest -= costs[index]
    return groups


def run_cost(settings: LocomotionSettings) -> float:
    try:
        first, last = Design(settings).encoding.typical_hinges()
    except InputError:  # its encoding or controller is no longer installed
        first, last = FIRST_HINGES, LAST_HINGES

    def cost_at(generation: int) -> float:
        hinges = round(first + (last - first) * generation / GENERATIONS_OF_GROWTH)
        return evaluation_cost(settings, hinges)

    growing = min(settings.generations, GENERATIONS_OF_GROWTH)
    a_child_each = sum(map(cost_at, range(1, growing)))
    a_child_each += (settings.generations - growing) * cost_at(GENERATIONS_OF_GROWTH)
    births = settings.population + settings.offspring * (settings.generations - 1)
    children = settings.offspring * _new_share(settings) * a_child_each
    return births * SECONDS_PER_BIRTH + settings.population * cost_at(0) + children


def _new_share(settings: LocomotionSettings) -> float:
    """Of the children, those that need a trial."""
    if settings.learning_trials:
        return 1
    varied = 1 - (1 - settings.crossover_rate) * (1 - settings.mutation_rate)
    share = NEW_SHARES.get(_origin(settings), 1)
    if _origin(settings) == "lsystem":
        share = NEW_SHARES_OF_LSYSTEMS.get(settings.selection, share)
    return varied * share


def _origin(settings: LocomotionSettings) -> str:
    """Of its bodies."""
    return settings.encoding if settings.body == "evolved" else "fixed"


def kinds_of(settings: LocomotionSettings) -> list[str]:
    """What the engine's speed depends on, then the bodies, and then how the search goes."""
    learner = settings.learner if settings.learning_trials else "no learning"
    return [
        settings.engine,
        f"{settings.kit} on {settings.terrain} ground",
        f"{_origin(settings)}, {settings.controller}, {learner}",
        f"{settings.selection}, {settings.task}, {settings.fitness_function[:100]}",
        f"{settings.body}, {settings.generations.bit_length()} doublings of generations",
    ]

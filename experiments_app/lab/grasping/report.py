"""One gripper's scores and poses, for tables, pages and the command line."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.records import Json, Metric
from .arm import DISC_RADIUS, DISC_X, PARENTS, STEP, grasp_score, headings, reach
from .genome import levels_of, matrix_of, to_gripper
from .gripper import (
    ARM_NEURONS,
    ENVIRONMENTS,
    GRIPPER,
    LONGEST,
    NEURONS,
    OBJECTS,
    SHORTEST,
    TRACE,
    Gripper,
    Grippers,
    Rules,
)
from .network import first_states, modularity, pose_of, respond, update
from .scores import published_pose_difference
from .trial import PASS_MARK, assess, fouls, high_enough

UPDATES = 3
DISC_NAMES = ("Large, right", "Large, left", "Small, right", "Small, left")
SEGMENT_NAMES = (
    "Arm, base",
    "Arm, middle",
    "Arm, to the wrist",
    "Left finger, inner",
    "Right finger, inner",
    "Left finger, outer",
    "Right finger, outer",
)
PRODUCT = "grasping_times_modularity"
SCORES = (
    Metric(
        "environments_passed",
        "Environments passed",
        help="Of 60, visited in order until the first failure.",
    ),
    Metric(
        "grasping",
        "Grasping",
        help="The sum of the grasp scores in the environments visited, 0 to 60. "
        "With the simple controller, the mean over the four objects, 0 to 1.",
    ),
    Metric(
        "modularity",
        "Modularity",
        help="Edges within arm and hand against edges between them, 1/3 to 3.",
    ),
    Metric(
        "conservatism",
        "Conservatism",
        help="How far poses are reused where the task allows it, 0 to 1.",
    ),
    Metric(
        "pose_difference",
        "Pose difference",
        help="How far the arm differs between sides and the hand between sizes, 0 to 1. "
        "Under the as-written rules, 1 - conservatism.",
    ),
    Metric(PRODUCT, "Grasping × modularity"),
)


def measure(grippers: Grippers, rules: Rules) -> list[dict[str, Any]]:
    """Each gripper's values of `SCORES`, with None for those that a simple controller lacks."""
    assess(grippers, rules)
    return [_scores(gripper, rules) for gripper in grippers]


def _scores(gripper: Gripper, rules: Rules) -> dict[str, Any]:
    grasping, conservatism = float(gripper["grasping"]), float(gripper["conservatism"])
    values: dict[str, Any] = dict.fromkeys(metric.key for metric in SCORES)
    values.update(grasping=grasping, conservatism=conservatism)
    if not rules.simple:
        passed = values["environments_passed"] = int(gripper["passed"])
        values["modularity"] = modularity(gripper)
        values["pose_difference"] = (
            1 - conservatism
            if rules.as_written
            else published_pose_difference(rules, gripper["poses"], passed)
        )
        values[PRODUCT] = grasping * values["modularity"]
    return values


def _signs(state: int) -> str:
    return f"{state:0{NEURONS}x}"[::-1].replace("0", "-").replace("1", "+")


def _attempt(gripper: Gripper, rules: Rules, pose: int, disc: int, settled: bool) -> Json:
    ends = reach(gripper, pose)
    score, crossed = grasp_score(ends, disc), fouls(gripper, rules, ends)
    faults = {
        "low_score": not (rules.simple or high_enough(rules, score)),
        "not_settled": not settled,
        "crossed": crossed,
    }
    return {
        "disc": disc,
        "score": 0.0 if rules.simple and crossed else score,
        "faults": [fault for fault, present in faults.items() if present],
        "levels": levels_of(pose),
        "ends": [[end.real, end.imag] for end in ends],
    }


def attempts(gripper: Gripper, rules: Rules, perturbation: int = 0) -> Iterator[Json]:
    """What happens with each object under a perturbation, whatever failed before."""
    if rules.simple:
        for disc, pose in enumerate(gripper["poses"].tolist()):
            yield _attempt(gripper, rules, pose, disc, True) | {"headings": [list(headings(pose))]}
        return
    trace = np.zeros(1, TRACE)[0]
    respond(gripper, rules, perturbation, trace)
    history = [first_states(perturbation)]
    for _ in range(UPDATES):
        history.append(update(gripper, history[-1]))
    for disc, states in enumerate(zip(*history, strict=True)):
        poses = [pose_of(rules, state) for state in states]
        settled = trace["settled"][OBJECTS * perturbation + disc]
        yield _attempt(gripper, rules, poses[-1], disc, settled) | {
            "states": [_signs(state) for state in states],
            "headings": [list(headings(pose)) for pose in poses],
        }


def _examine(genome: Json, rules: Rules) -> tuple[dict[str, Any], list[Json]]:
    """A genome's scores, and its attempts in all environments."""
    gripper = to_gripper(genome)
    rounds = range(1 if rules.simple else ENVIRONMENTS // OBJECTS)
    tried = [attempt for number in rounds for attempt in attempts(gripper, rules, number)]
    return measure(np.array([gripper], GRIPPER), rules)[0], tried


def describe(genome: Json, rules: Rules) -> Json:
    """All that the pages draw. Headings are in steps of `step` radians, one list per state."""
    scores, environments = _examine(genome, rules)
    for environment in environments:
        del environment["ends"]  # the viewer tweens headings, so it lays out the segments itself
    return {
        "controller": genome["controller"],
        "scores": scores,
        "labels": {metric.key: metric.label for metric in SCORES},
        "segments": [
            {"name": name, "parent": parent, "length": length}
            for name, parent, length in zip(SEGMENT_NAMES, PARENTS, genome["lengths"], strict=True)
        ],
        "length_range": [SHORTEST, LONGEST],
        "step": STEP,
        "discs": [
            {"name": name, "x": float(x), "radius": float(radius)}
            for name, x, radius in zip(DISC_NAMES, DISC_X, DISC_RADIUS, strict=True)
        ],
        "pass_mark": PASS_MARK,
        "arm_neurons": ARM_NEURONS,
        "matrix": None if rules.simple else matrix_of(genome["network"]).tolist(),
        "environments": environments,
    }


def summarise(genome: Json, rules: Rules) -> Json:
    """What `evosite evaluate` prints."""
    scores, tried = _examine(genome, rules)
    summary = {key: value for key, value in scores.items() if value is not None and key != PRODUCT}
    if rules.simple:
        summary["scores"] = [attempt["score"] for attempt in tried]
        summary["crossed"] = ["crossed" in attempt["faults"] for attempt in tried]
    else:
        summary["stopped_by"] = next((each["faults"] for each in tried if each["faults"]), [])
        summary["final_state"] = tried[0]["states"][-1]
    return summary | {"left_tip": tried[0]["ends"][5], "right_tip": tried[0]["ends"][6]}

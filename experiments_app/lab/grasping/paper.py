"""What Bongard et al. (2015) found."""

from collections.abc import Iterable
from itertools import takewhile
from typing import Any

from ..core.claims import (
    Alike,
    Arm,
    Claim,
    Every,
    Example,
    Figure,
    Higher,
    Mean,
    Panel,
    Paper,
    Reported,
    StandIn,
)
from ..core.records import Individual, Json
from .genome import to_gripper
from .gripper import OBJECTS
from .report import attempts
from .settings import GraspingSettings

PASSED, MODULARITY, CONSERVATISM, POSES = SCORES = (
    "environments_passed",
    "modularity",
    "conservatism",
    "pose_difference",
)
STRONG, WEAK = "p < 0.001", "not significant"

# The mean and 95% interval of each of the SCORES, by set.
PLOTTED = {
    2: [(30.1, 26.2, 34.0), (1.060, 1.040, 1.079), (0.80, 0.75, 0.85), (0.627, 0.575, 0.679)],
    3: [(35.5, 31.9, 39.2), (1.080, 1.059, 1.102), (0.89, 0.86, 0.93), (0.615, 0.566, 0.664)],
    4: [(1.95, 1.25, 2.65), (2.950, 2.930, 2.970), (0.49, 0.44, 0.55), (0.563, 0.531, 0.596)],
    5: [(2.70, 1.55, 3.85), (2.906, 2.891, 2.921), (0.64, 0.58, 0.70), (0.587, 0.558, 0.617)],
    6: [(36.2, 32.1, 40.3), (1.063, 1.046, 1.081), (0.86, 0.82, 0.91), (0.635, 0.590, 0.680)],
    7: [(44.9, 42.0, 47.8), (1.096, 1.078, 1.114), (0.97, 0.96, 0.98), (0.611, 0.566, 0.655)],
}


def _marks(controller: str, third_objective: str, *, fixed_body: bool) -> dict[str, Any]:
    body = {"body_from": fixed_body, "lengths": False}
    return {"controller": controller, "third_objective": third_objective, **body}


def _network_set(number: int, third_objective: str, *, fixed_body: bool) -> Arm:
    return Arm(
        f"set {number}",
        _marks("network", third_objective, fixed_body=fixed_body),
        founder=SET_1 if fixed_body else None,
        finals={key: Reported(*row) for key, row in zip(SCORES, PLOTTED[number], strict=True)},
    )


SET_1 = Arm("set 1", _marks("simple", "none", fixed_body=False), {"generations": 100_000})
SET_2 = _network_set(2, "none", fixed_body=True)
SET_3 = _network_set(3, "none", fixed_body=False)
SET_4 = _network_set(4, "modularity", fixed_body=True)
SET_5 = _network_set(5, "modularity", fixed_body=False)
SET_6 = _network_set(6, "conservatism", fixed_body=True)
SET_7 = _network_set(7, "conservatism", fixed_body=False)
NETWORK_SETS = (SET_2, SET_3, SET_4, SET_5, SET_6, SET_7)


def _body_helps(evolved: Arm, fixed: Arm, modularity: Higher | Alike) -> list[Higher | Alike]:
    return [
        Higher(PASSED, evolved, fixed, STRONG),
        modularity,
        Higher(CONSERVATISM, evolved, fixed, STRONG),
        Alike(POSES, evolved, fixed, WEAK),
    ]


def _champion_reuses_poses(settings: GraspingSettings, champion: Individual) -> bool:
    return reuses_poses(attempts(to_gripper(champion.genome), settings.kernel_rules))


def reuses_poses(tried: Iterable[Json]) -> bool:
    """Of the attempts at the large right, large left, small right and small left disc."""
    discs = list(takewhile(lambda attempt: not attempt["faults"], tried))
    if len(discs) < OBJECTS:
        return False
    arm, hand = [disc["levels"][:3] for disc in discs], [disc["levels"][3:] for disc in discs]
    return arm[0] == arm[2] and arm[1] == arm[3] and hand[0] == hand[1] and hand[2] == hand[3]


def _scores(title: str, *sets: Arm) -> Figure:
    return Figure(title, [Panel("means", score, sets) for score in SCORES])


PAPER = Paper(
    citation=(
        "Bongard, Bernatskiy, Livingston, Livingston, Long and Smith (2015). Evolving Robot "
        "Morphology Facilitates the Evolution of Neural Modularity and Evolvability. GECCO 2015."
    ),
    doi="10.1145/2739480.2754750",
    replicates=100,
    settings={"population": 100, "generations": 1_000_000, "rules": "published"},
    at_least=("population", "generations"),
    incidental=("rules",),
    arms=(SET_1, *NETWORK_SETS),
    centre="mean",
    provenance=(
        "Values are means over champions with their 95% intervals. The paper's are read off its "
        "plots."
    ),
    stand_ins=[StandIn(PASSED, by="grasping", when={"rules": "as-written"})],
    claims=[
        Claim(
            "G1",
            "Grippers whose body evolves do better than those with a fixed body.",
            _body_helps(SET_3, SET_2, Alike(MODULARITY, SET_3, SET_2, WEAK)),
        ),
        Claim(
            "G2",
            "An evolving body also helps when modularity is selected for.",
            _body_helps(SET_5, SET_4, Higher(MODULARITY, SET_4, SET_5, STRONG)),
        ),
        Claim(
            "G3",
            "An evolving body also helps when conservatism is selected for, and then it brings "
            "more modular networks.",
            _body_helps(SET_7, SET_6, Higher(MODULARITY, SET_7, SET_6, STRONG)),
        ),
        Claim(
            "G4",
            "An evolving body with selection for conservatism beats every other set.",
            [Higher(PASSED, SET_7, other, STRONG) for other in NETWORK_SETS[:-1]],
        ),
        Claim(
            "G5",
            "Selection for modularity takes it near its maximum of 3, at the cost of grasping.",
            [
                Higher(MODULARITY, SET_4, SET_2),
                Higher(MODULARITY, SET_5, SET_3),
                Higher(PASSED, SET_2, SET_4),
                Higher(PASSED, SET_3, SET_5),
                # We take "near 3" as the top tenth of modularity's range, which starts at 1/3.
                *(Mean(MODULARITY, each, "above", 2.73) for each in (SET_4, SET_5)),
                *(Mean(PASSED, each, "below", 3) for each in (SET_4, SET_5)),
                *(Mean(PASSED, each, "above", 30) for each in (SET_2, SET_3, SET_6, SET_7)),
            ],
        ),
        Claim(
            "G6",
            "With a table of poses for a controller, every run finds a body that grasps well.",
            [Every("grasping", SET_1, 0.96)],
        ),
        Claim(
            "G7",
            "Selection for conservatism can give a gripper that reuses its poses.",
            [
                Example(
                    SET_7,
                    "grasps all four discs with one arm pose per side and one hand pose per size",
                    _champion_reuses_poses,
                )
            ],
        ),
    ],
    figures=[
        Figure(
            "Figure 7: all sets side by side",
            [Panel("means", PASSED, NETWORK_SETS), Panel("curves", PASSED, NETWORK_SETS)],
        ),
        _scores("Figure 4: fixed and evolved bodies", SET_2, SET_3),
        _scores("Figure 5: with selection for modularity", SET_4, SET_5),
        _scores("Figure 6: with selection for conservatism", SET_6, SET_7),
    ],
)

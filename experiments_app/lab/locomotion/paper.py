"""What Miras et al. (2020) found."""

from ..core.claims import (
    Alike,
    Arm,
    Claim,
    Figure,
    Grows,
    Higher,
    Panel,
    Paper,
    Reported,
    Slows,
    Sooner,
)

SPEED, BEFORE, DELTA = "speed_mean", "speed_before_mean", "learning_delta_mean"
SIZE, LIMBS, LENGTH, PROPORTION = DESCRIPTORS = (
    "size_mean",
    "limbs_mean",
    "length_of_limbs_mean",
    "proportion_mean",
)
GENERATIONS = (0, 9, 15, 29)
LEARNING_SETTINGS = {
    "learning_sigma": 0.5,
    "learning_start": "inherited",
    "inheritance": "darwinian",
}


def _arm(label: str, learning_trials: int, rows: dict[str, tuple[float, ...]]) -> Arm:
    """A row has the medians at the GENERATIONS, then any range over runs at the last."""
    return Arm(
        label,
        {"learning_trials": bool(learning_trials)},
        {"learning_trials": learning_trials, **LEARNING_SETTINGS},
        finals={key: Reported(*row[len(GENERATIONS) - 1 :]) for key, row in rows.items()},
        course={key: dict(zip(GENERATIONS, row, strict=False)) for key, row in rows.items()},
    )


EVOLUTION = _arm(
    "evolution alone",
    0,
    {
        SPEED: (0.29, 1.22, 2.22, 3.39, 2.79, 4.18),
        SIZE: (9.9, 17.8, 21.6, 19.3, 13.1, 30.0),
        LIMBS: (0.37, 0.14, 0.10, 0.09),
        LENGTH: (0.70, 0.93, 0.97, 1.00),
        PROPORTION: (0.54, 0.30, 0.15, 0.08),
    },
)
LEARNING = _arm(
    "learning",
    100,
    {
        SPEED: (0.62, 3.32, 4.03, 4.77, 4.41, 5.95),
        BEFORE: (0.30, 1.37, 1.64, 1.77, 1.45, 4.44),
        DELTA: (0.38, 1.89, 2.37, 2.79, 1.52, 3.77),
        SIZE: (10.3, 23.4, 25.1, 27.1, 23.4, 36.1),
        LIMBS: (0.37, 0.12, 0.08, 0.07),
        LENGTH: (0.71, 0.94, 0.97, 0.98),
        PROPORTION: (0.53, 0.22, 0.12, 0.07),
    },
)
BOTH = (EVOLUTION, LEARNING)

PAPER = Paper(
    citation=(
        "Miras, De Carlo, Akhatou and Eiben (2020). Evolving-Controllers Versus "
        "Learning-Controllers for Morphologically Evolvable Robots. EvoApplications 2020."
    ),
    doi="10.1007/978-3-030-43722-0_6",
    replicates=10,
    settings={
        "population": 100,
        "offspring": 50,
        "generations": 30,
        "trial_seconds": 30,
        "feedback": False,
        "tracked_point": "core",
        "engine": "Gazebo with ODE",
    },
    at_least=(
        *("population", "offspring", "generations"),
        *("learning_trials", "trial_seconds", "max_modules"),
    ),
    incidental=(
        "engine",  # the paper's is not to be had
        *("feedback", "tracked_point"),  # its text and its software disagree
    ),
    arms=BOTH,
    provenance=(
        "Values are medians over runs of each run's population mean, with the range over runs. "
        "The paper's values and p are recomputed from a co-author's result tables, which fit its "
        "plots but are not confirmed to be the very same runs."
    ),
    departures=[
        "In the authors' data, evolution alone was selected for speed along one axis and learning "
        "for speed in any direction. Here the arms are compared under one fitness.",
    ],
    claims=[
        Claim(
            "L1",
            "Robots that learn end up faster than robots that only evolve.",
            [Higher(SPEED, LEARNING, EVOLUTION, "p = 0.0002")],
        ),
        Claim(
            "L2",
            "Learning needs far fewer generations, and so fewer robots, for the speed at which "
            "evolution alone ends.",
            [
                Sooner(
                    SPEED,
                    LEARNING,
                    EVOLUTION,
                    "near generation 9 (550 robots, about 55,000 trials) vs generation 29 "
                    "(1,550 robots, 1,550 trials)",
                )
            ],
        ),
        Claim(
            "L3",
            "Learning leads to bigger bodies.",
            [Higher(SIZE, LEARNING, EVOLUTION, "p = 0.005")],
        ),
        Claim(
            "L4",
            "Apart from size, learning does not change the shape that evolves.",
            [
                Alike(LIMBS, LEARNING, EVOLUTION, "p = 0.24"),
                Alike(LENGTH, LEARNING, EVOLUTION, "p = 0.20"),
                Alike(PROPORTION, LEARNING, EVOLUTION, "p = 0.97"),
            ],
        ),
        Claim(
            "L5",
            "Later generations gain more from learning, a trend that is steepest early on.",
            [Grows(DELTA, LEARNING), Slows(DELTA, LEARNING, 15)],
        ),
    ],
    figures=[
        Figure(
            "Speed, and when learning overtakes",
            [
                Panel("curves", SPEED, BOTH, overtaking=True),
                Panel("curves", SPEED, BOTH, x="real_time", overtaking=True),
            ],
        ),
        Figure(
            "What learning adds",
            [
                Panel("boxes", SPEED, BOTH, extra=(LEARNING, BEFORE, "before learning")),
                Panel("curves", DELTA, [LEARNING]),
            ],
        ),
        Figure("Bodies over time", [Panel("curves", key, BOTH) for key in DESCRIPTORS]),
        Figure("Bodies at the end", [Panel("boxes", key, BOTH) for key in DESCRIPTORS]),
    ],
)

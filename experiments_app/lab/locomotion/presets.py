"""Ready-made locomotion experiments."""

from ..core.records import Json, Preset

AS_THE_AUTHORS_MEASURED = {"tracked_point": "core"}


def _preset(
    key: str,
    title: str,
    summary: str,
    settings: Json,
    conditions: list[Json],
    *,
    replicates: int = 1,
    quick: bool = False,
) -> Preset:
    definition = {
        "name": title,
        "study": "locomotion",
        "seed": 1,
        "replicates": replicates,
        "settings": settings,
        "conditions": conditions,
    }
    return Preset(key, title, summary, definition, quick)


def _both_arms(learning_trials: int) -> list[Json]:
    return [
        {"name": "Evolution"},
        {"name": "Evolution and learning", "learning_trials": learning_trials},
    ]


def _open_loop(population: int, generations: int, trial_seconds: int = 30) -> Json:
    """As in the authors' runs, with half a population of children in each generation."""
    return {
        "engine": "mujoco",
        "population": population,
        "offspring": population // 2,
        "generations": generations,
        "trial_seconds": trial_seconds,
        "feedback": False,
    }


PRESETS = (
    _preset(
        "walkers-quick",
        "Evolve a walker",
        "Bodies and brains evolve together, from twitching to walking.",
        {
            "population": 60,
            "offspring": 30,
            "generations": 28,
            "trial_seconds": 30,
            "max_modules": 20,  # long snakes cost PyBullet dearly
        },
        [{"name": "Evolution"}],
        quick=True,
    ),
    _preset(
        "learning-quick",
        "Learning against evolution",
        "A first look: do robots that practise their gait evolve faster?",
        _open_loop(16, 10, 15),
        _both_arms(30),
        replicates=4,
        quick=True,
    ),
    _preset(
        "map-quick",
        "Fill a map of bodies",
        "MAP-Elites keeps the fastest robot of every size and number of limbs.",
        {
            "kit": "revolve2",
            "encoding": "tree",
            "dimensions": 2,
            "max_modules": 16,
            "selection": "map-elites",
            "population": 60,
            "offspring": 60,
            "generations": 140,
            "mutation_rate": 1,
            "crossover_rate": 0.2,
            "trial_seconds": 20,
        },
        [{"name": "MAP-Elites"}],
        quick=True,
    ),
    _preset(
        "revolve2",
        "Revolve2's standard experiment",
        "CPPNs grow bodies in three dimensions, and the weights of their coupled oscillators.",
        {
            "kit": "revolve2",
            "generations": 101,
            "parents": "uniform",
            "mutation_rate": 1,
            "crossover_rate": 0,  # Revolve2's child is always a copy of its first parent
            "cppn_offset": 11,
        },
        [{"name": "Body and brain"}],
        replicates=5,
    ),
    _preset(
        "encodings",
        "Three encodings compared",
        "L-systems, trees and CPPNs, with the same modules, controller and number of trials.",
        _open_loop(40, 40, 20) | {"max_modules": 20},
        [
            {"name": "L-system", "encoding": "lsystem"},
            {"name": "Tree", "encoding": "tree"},
            {"name": "CPPN", "encoding": "cppn"},
        ],
        replicates=8,
    ),
    _preset(
        "walkers-hour",
        "Miras et al. 2020, scaled down",
        "The paper's comparison with a fifth of the population, 25 generations and six runs each.",
        _open_loop(20, 25) | AS_THE_AUTHORS_MEASURED,
        _both_arms(100),
        replicates=6,
    ),
    _preset(
        "walkers-paper",
        "Miras et al. 2020, in full",
        "Evolution with and without learning, as in the paper: ten runs each, 1.6 million trials.",
        _open_loop(100, 30) | AS_THE_AUTHORS_MEASURED,
        _both_arms(100),
        replicates=10,
    ),
    _preset(
        "lamarck",
        "Darwin against Lamarck",
        "Does it help children to start from what their parents learned? A small comparison.",
        _open_loop(16, 12, 15) | {"learning_trials": 30},
        [{"name": "Darwinian"}, {"name": "Lamarckian", "inheritance": "lamarckian"}],
        replicates=6,
    ),
)

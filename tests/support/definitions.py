"""Experiments small enough to run in a second."""

from experiments_app.lab.definition import Definition

WALKERS = {
    "engine": "mujoco",
    "population": 6,
    "offspring": 4,
    "generations": 3,
    "trial_seconds": 4,
}
GRIPPERS = {"generations": 1500}


def _definition(study, settings, name, replicates, conditions):
    values = {"name": name, "study": study, "replicates": replicates, "settings": settings}
    return Definition.parse(values | {"conditions": list(conditions)})


def walkers(*conditions, name="Walkers", replicates=1, **settings):
    return _definition("locomotion", WALKERS | settings, name, replicates, conditions)


def grippers(*conditions, name="Grippers", replicates=1, **settings):
    return _definition("grasping", GRIPPERS | settings, name, replicates, conditions)


def founded_grippers(**settings):
    return grippers(
        {"name": "Fixed", "body_from": "Simple"},
        {"name": "Simple", "controller": "simple"},
        **settings,
    )

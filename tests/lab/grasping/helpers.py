import json
from pathlib import Path

from experiments_app.lab import runner
from experiments_app.lab.grasping.settings import GraspingSettings
from experiments_app.lab.grasping.study import STUDY

_LINES = (Path(__file__).parents[2] / "data" / "grasping_vectors.jsonl").read_text().splitlines()
VECTORS = [json.loads(line) for line in _LINES]


def evolve(seed=1, *, state=None, founder=None, slice_seconds=60, **settings):
    """All the steps of a run, from its start or from `state`."""
    state = state or STUDY.start(GraspingSettings.parse(settings), seed, founder)
    return list(runner.steps(STUDY, state, slice_seconds))

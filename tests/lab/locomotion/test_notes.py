import pytest

from experiments_app.lab.locomotion.study import STUDY
from tests.lab.locomotion.runs import run

BRAINLESS = "body: {id: core, type: Core, children: {1: {id: knee, type: ActiveHinge}}}"


@pytest.mark.parametrize(("trials", "warned"), [(0, {0, 1}), (12, set())])
def test_only_a_gait_that_is_still_random_is_warned_of(trials, warned):
    sizes = {"population": 2, "offspring": 1, "generations": 2}
    result = run(body="file", robot_file=BRAINLESS, learning_trials=trials, **sizes)
    robots = [result.robots[number] for number in range(3)]
    assert {r.number for r in robots if STUDY.describe(result.settings, r)["notes"]} == warned

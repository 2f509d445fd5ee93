from collections import Counter

import pytest

from experiments_app.execution import questions
from experiments_app.execution.claim import claim, give_back
from experiments_app.execution.fairness import charge
from experiments_app.execution.launch import launch
from experiments_app.models import Experiment, Individual, Job
from tests.support.definitions import grippers, walkers
from tests.support.work import finished

pytestmark = pytest.mark.django_db


def serve(seconds_of, turns):
    served = Counter()
    for _ in range(turns):
        job = claim(Job.objects.all(), "worker")
        give_back(job)
        served[job.experiment_id] += seconds_of[job.experiment_id]
        Experiment.lock(job.experiment_id, **charge(seconds_of[job.experiment_id]))
    return served


def test_time_is_shared_between_owners_and_then_between_their_experiments(owner, admin_user):
    big, small = launch(grippers(replicates=50), owner), launch(grippers(), owner)
    other = launch(grippers(), admin_user)
    served = serve({big.pk: 1, small.pk: 0.25, other.pk: 0.5}, turns=120)
    shares = [served[each.pk] / served.total() for each in (big, small, other)]
    assert shares == pytest.approx([0.25, 0.25, 0.5], abs=0.04)


def test_a_newcomer_goes_next(owner):
    big = launch(grippers(replicates=50), owner)
    serve({big.pk: 1}, turns=2)
    newcomer = launch(grippers(), owner)
    assert claim(Job.objects.all(), "worker").experiment == newcomer


def test_every_condition_s_first_replicate_goes_before_any_second():
    launch(grippers({"name": "A"}, {"name": "B"}, replicates=3), None)
    assert [claim(Job.objects.all(), "w").run.replicate for _ in range(6)] == [1, 1, 2, 2, 3, 3]


def test_a_question_that_someone_awaits_jumps_the_queue(owner, admin_user):
    run = finished(walkers(), owner).runs.get()
    launch(grippers(), admin_user)
    robot = Individual.find(run.pk, run.champion)
    answer = questions.ask(run, robot, "what-if", {"friction": 0.5}, asker="user", per_minute=1)
    assert claim(Job.objects.all(), "worker").answer == answer

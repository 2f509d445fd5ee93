"""Taking an extension back, and shortening."""

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from experiments_app.execution import control, plans
from experiments_app.execution.launch import grow, launch, shorten, take_back
from experiments_app.execution.sweep import sweep
from experiments_app.execution.worker import Worker
from experiments_app.lab.core.errors import InputError
from experiments_app.models import Answer, Checkpoint, Ending, Experiment, Run
from tests.support.definitions import founded_grippers, grippers, walkers
from tests.support.work import drain, finished, results_text, sweep_all, tables, work_until

pytestmark = pytest.mark.django_db


def everything(experiment):
    runs = experiment.runs.all()
    return (
        tables(experiment),
        list(runs.values("status", "progress", "champion", "score", "headline")),
        list(Checkpoint.objects.filter(run__in=runs).order_by("run").values()),
        list(Answer.objects.filter(run__in=runs).order_by("pk").values()),
    )


def reach(experiment, generations):
    work_until(experiment.runs.filter(generations__gte=generations).exists)


@pytest.mark.parametrize(
    ("definition", "reached"),
    [
        (walkers(generations=2, replicates=2, selection="afpo"), 4),
        (grippers(generations=1234, replicates=2), 1234),
        (grippers(generations=102, replicates=2), 1235),
    ],
)
def test_a_cancelled_extension_is_taken_back_exactly_with_no_worker(definition, reached):
    experiment = finished(definition)
    before = everything(experiment)
    grow(experiment, experiment.conditions.all(), replicates=3, generations=5000)
    reach(experiment, reached)
    control.cancel(experiment, experiment.runs.all())
    assert take_back(experiment).cpu_seconds == 0
    sweep_all()
    assert everything(experiment) == before
    assert (Run.objects.count(), Experiment.with_hidden.count()) == (2, 1)
    assert not Ending.objects.exists()
    assert not experiment.jobs.exists()
    with pytest.raises(InputError, match="no extension"):
        take_back(experiment)


@pytest.mark.parametrize("length", [1, 3, 4])
def test_shortened_walkers_equal_those_asked_for_at_the_start(length):
    experiment = finished(walkers(generations=2))
    grow(experiment, experiment.conditions.all(), generations=1000)
    reach(experiment, 4)
    control.cancel(experiment, experiment.runs.all())
    shorten(experiment, experiment.conditions.all(), length)
    drain()
    run = experiment.runs.get()
    assert (run.status, run.generations) == ("finished", length)
    assert run.answers.get(number=run.champion, kind="check").data
    assert results_text(experiment) == results_text(finished(walkers(generations=length)))


LENGTHS = st.sampled_from([1, 50, 102, 111, 1000, 1001, 1234, 2500])
MOVES = LENGTHS | st.sampled_from(["job", "job", "sweep", "finish", "back", "pause", "cancel"])


@settings(max_examples=40, suppress_health_check=[HealthCheck.too_slow])
@given(LENGTHS, st.lists(MOVES, min_size=3, max_size=10))
@example(102, ["finish", 1234, "finish", 2500, "finish", 1234, 102, 2500, "sweep", 1234])
@example(2500, ["job", "job", 1000])
def test_any_history_of_lengths_ends_as_if_the_last_had_been_asked_for(first, moves):
    experiment = launch(grippers(generations=first), None)
    for move in moves:
        length = experiment.conditions.get().settings.generations
        if move in ("job", "sweep", "finish"):
            {"job": Worker().work_once, "sweep": sweep, "finish": drain}[move]()
        elif move in ("pause", "cancel"):
            control.ACTIONS[move](experiment, experiment.runs.all())
        elif move == "back":
            if experiment.extensions.exists():
                take_back(experiment)
        elif move != length:
            change = grow if move > length else shorten
            change(experiment, experiment.conditions.all(), generations=move)
    control.retry(experiment, experiment.runs.all())
    control.resume(experiment, experiment.runs.all())
    drain()
    assert experiment.runs.get().status == "finished"
    assert results_text(experiment) == results_text(finished(experiment.definition()))


def test_extensions_are_taken_back_one_at_a_time():
    experiment = finished(grippers({"name": "A"}, {"name": "B"}, generations=5))
    first = tables(experiment)
    grow(experiment, experiment.conditions.filter(name="B"), generations=9)
    drain()
    second = tables(experiment)
    grow(experiment, experiment.conditions.all(), replicates=1)
    for expected in (second, first):
        take_back(experiment)
        sweep_all()
        assert tables(experiment) == expected


def test_added_founders_go_with_the_runs_that_they_founded():
    experiment = finished(founded_grippers(generations=5))
    before = tables(experiment)
    grow(experiment, experiment.conditions.all(), replicates=2)
    drain()
    take_back(experiment)
    sweep_all()
    assert tables(experiment) == before
    assert Run.objects.count() == 2
    with pytest.raises(InputError, match="“Simple” cannot be shortened: its champions"):
        shorten(experiment, experiment.conditions.all(), 3)


def test_after_an_upgrade_a_run_returns_to_its_ending_but_is_not_computed_again():
    experiment = finished(grippers(generations=5))
    before = results_text(experiment)
    grow(experiment, experiment.conditions.all(), generations=50)
    drain()
    experiment.runs.update(software={"grasping": "0"})
    with pytest.raises(InputError, match="cannot be shortened here: it needs grasping 0"):
        shorten(experiment, experiment.conditions.all(), 20)
    take_back(experiment)
    drain()
    assert results_text(experiment) == before


def test_the_cost_is_that_of_the_generations_still_to_come():
    experiment = launch(grippers(generations=10**8, replicates=2), None)
    estimate = experiment.definition().estimate() / 2
    experiment.runs.update(
        status="finished", progress=1, generations=10**8, cpu_seconds=3 * estimate
    )

    def runs_worth(replicates, generations):
        plan = plans.change(experiment, experiment.conditions.all(), replicates, generations)
        return plan.cpu_seconds / (3 * estimate)

    assert runs_worth(None, 3 * 10**8) == pytest.approx(4, rel=0.02)
    assert runs_worth(1, None) == pytest.approx(1, rel=0.02)
    assert runs_worth(None, 10**8 // 4) == pytest.approx(0.5, rel=0.02)
    assert experiment.definition() == grippers(generations=10**8, replicates=2)


def test_the_start_up_of_a_brief_run_is_not_multiplied_into_the_cost():
    experiment = finished(grippers(generations=10))
    experiment.runs.update(cpu_seconds=1)
    plan = plans.change(experiment, experiment.conditions.all(), None, 10**8)
    assert plan.cpu_seconds == pytest.approx(plan.target.estimate(), rel=0.2)

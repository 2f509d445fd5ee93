"""Results go in short transactions, and a download that they leave breaks off."""

import pytest

from experiments_app.exchange import export
from experiments_app.exchange.archive import archive_of
from experiments_app.execution import control, sweep
from experiments_app.execution.launch import grow, shorten
from experiments_app.lab.core.errors import InputError
from experiments_app.models import Answer, Experiment, Individual, Run, Samples
from tests.support.definitions import founded_grippers, grippers, walkers
from tests.support.work import finished, results_text, sweep_all

pytestmark = pytest.mark.django_db


def afresh(experiment):
    experiment.runs.update(status="paused", software={experiment.study_name: "0"})
    control.run_afresh(experiment, experiment.runs.all())


def shortened(experiment):
    shorten(experiment, experiment.conditions.all(), 1)


def extended(experiment):
    grow(experiment, experiment.conditions.all(), generations=9000)


def test_deleting_leaves_nothing_of_one_experiment_and_all_of_another(owner):
    kept, doomed = finished(walkers(generations=1)), finished(walkers(generations=1), owner)
    before = results_text(kept)
    doomed.links.create()
    control.delete(doomed)
    assert list(Experiment.objects.all()) == [kept]
    with pytest.raises(InputError, match="deleted"):
        control.retry(doomed, doomed.runs.all())
    owner.delete()
    sweep_all()
    assert list(Experiment.with_hidden.all()) == [kept]
    assert results_text(kept) == before
    for model in (Answer, Individual, Samples):
        assert set(model.objects.values_list("run", flat=True)) == {Run.objects.get().pk}


@pytest.mark.parametrize(
    ("remove", "make"),
    [(control.delete, founded_grippers), (afresh, grippers), (shortened, grippers)],
)
def test_no_transaction_removes_more_than_a_few_robots(remove, make, monkeypatch):
    monkeypatch.setattr(sweep, "ROBOTS_AT_ONCE", 3)
    monkeypatch.setattr(sweep, "TURN_SECONDS", 0)
    experiment = finished(make())
    left = Individual.objects.count()
    remove(experiment)
    assert Individual.objects.count() == left > 6
    while sweep.sweep():
        before, left = left, Individual.objects.count()
        assert before - left <= 3
    assert left == 0


def zipped(experiment):
    return export.zipped(export.files(experiment, experiment.definition()))


def robots_csv(experiment):
    return export.files(experiment, experiment.definition())["individuals.csv"]


@pytest.mark.parametrize("download", [zipped, robots_csv, archive_of])
@pytest.mark.parametrize("change", [control.delete, afresh, shortened, extended])
def test_a_download_that_loses_its_results_breaks_off(download, change):
    experiment = finished(grippers(generations=20))
    chunks = download(experiment)
    next(chunks)
    change(experiment)
    sweep_all()
    with pytest.raises(InputError, match="changed while"):
        list(chunks)


def test_a_download_waits_until_discarded_results_are_gone(signed_in, owner):
    experiment = finished(grippers(generations=20), owner)
    shortened(experiment)
    address = f"{experiment.get_absolute_url()}download/individuals.csv"
    assert "still being removed" in signed_in.get(address, follow=True).text
    sweep_all()
    assert signed_in.get(address).streaming


@pytest.mark.parametrize("remove", [afresh, shortened])
def test_pages_stay_up_at_every_stage_of_a_rewinding(signed_in, owner, remove, monkeypatch):
    monkeypatch.setattr(sweep, "TURN_SECONDS", 0)
    experiment = finished(walkers(generations=2), owner)
    pages = ("", "findings/", "findings/gallery", f"runs/{experiment.runs.get().pk}/", "grow")
    remove(experiment)
    while True:
        for page in pages:
            assert signed_in.get(experiment.get_absolute_url() + page).status_code == 200
        if not sweep.sweep():
            break

"""A walker experiment whose parts came from a plug-in that has since been removed."""

import pytest

from experiments_app.execution.launch import launch
from experiments_app.live.subjects import SUBJECTS, Request
from experiments_app.models import Experiment, Samples
from tests.support.definitions import grippers, walkers
from tests.support.people import everything_in
from tests.support.work import finished

GONE = {"metrics": ["vanished"], "vanished_setting": 3}


@pytest.fixture
def experiment(owner):
    return finished(walkers(population=2, offspring=1, generations=1, trial_seconds=1), owner)


def with_settings(experiment, **values):
    experiment.conditions.update(values=experiment.conditions.get().values | values)
    return Experiment.objects.get(pk=experiment.pk)


@pytest.mark.parametrize("kind", ["encoding", "controller", "learner", "selection", "task"])
def test_every_page_goes_on_and_says_what_it_lacks(signed_in, owner, experiment, kind, settings):
    experiment = with_settings(experiment, **GONE, **{kind: "vanished"})
    base, run = experiment.get_absolute_url(), experiment.runs.get()
    own = ("", "findings/", "findings/gallery", "definition/", "offline.html", f"runs/{run.pk}/")
    for address in ("/", "/workers/", *(base + path for path in own)):
        assert signed_in.get(address).status_code == 200, address
    assert "vanished_setting" in everything_in(signed_in.get(f"{base}download/export.zip"))
    options = {"metric": "speed_mean", "x": "size", "y": "speed"}
    shown = {key: each.build(Request(experiment, False, options)) for key, each in SUBJECTS.items()}
    assert shown["curves"]["data"]
    robot = signed_in.get(f"{base}runs/{run.pk}/robots/0/")
    assert robot.status_code == 200
    if kind in {"encoding", "controller"}:
        assert f"no {kind} “vanished” is installed" in robot.context["page"]["robot"]["problem"]

    settings.QUEUE_LIMIT_HOURS = 1
    experiment.runs.update(status="paused", progress=0)
    assert launch(grippers(), owner).runs.exists()


def test_a_metric_that_is_gone_is_still_charted_by_its_key(signed_in, experiment):
    samples = Samples.objects.get()
    samples.columns[-1] = "vanished_mean"
    samples.save()
    base, run = with_settings(experiment, **GONE).get_absolute_url(), experiment.runs.get()
    for path in ("", f"runs/{run.pk}/", "findings/?metric=vanished_mean"):
        text = signed_in.get(base + path).text
        assert '<option value="vanished_mean"' in text and "Showing the default" not in text

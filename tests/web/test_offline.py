import json

from experiments_app.execution.launch import launch
from experiments_app.models.fields import encode
from experiments_app.views import offline
from tests.support.definitions import grippers, walkers
from tests.support.people import unpacked
from tests.support.work import finished


def saved(client, experiment):
    text = client.get(f"{experiment.get_absolute_url()}offline.html").getvalue().decode()
    content = json.loads(unpacked(text))
    return text, json.loads(content["page"])["champions"], content["modules"]


def test_a_page_can_be_saved_before_there_are_results(signed_in, owner):
    text, champions, _ = saved(signed_in, launch(walkers(), owner))
    assert "0 of 1 run finished when this page was saved" in text
    assert champions == {}


def test_a_page_carries_only_its_own_study_s_viewer(signed_in, owner):
    _, _, modules = saved(signed_in, launch(grippers(), owner))
    assert "js/studies/grasping/viewer.js" in modules
    assert not [path for path in modules if "three" in path or "locomotion" in path]


def test_a_full_page_keeps_each_condition_s_best_and_says_so(signed_in, owner, monkeypatch):
    experiment = finished(
        grippers({"name": "A"}, {"name": "B"}, replicates=3, generations=9), owner
    )
    _, champions, _ = saved(signed_in, experiment)
    assert len(champions) == 6
    best = max(champions.values(), key=lambda robot: robot["score"])
    monkeypatch.setattr(offline, "CHAMPION_BYTES", len(encode(best)))
    offline._shared_page.cache_clear()
    text, champions, _ = saved(signed_in, experiment)
    leaders = (each.runs.order_by("-score").first() for each in experiment.conditions.all())
    assert champions.keys() == {str(run.pk) for run in leaders}
    assert "2 in all, leaving out 4" in text

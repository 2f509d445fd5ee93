import base64
import gzip
import json

from experiments_app.exchange import bundle
from experiments_app.execution.launch import launch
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
    monkeypatch.setattr(offline, "CHAMPION_BYTES", len(bundle.as_json(best)))
    offline._shared_page.cache_clear()
    text, champions, _ = saved(signed_in, experiment)
    leaders = (each.runs.order_by("-score").first() for each in experiment.conditions.all())
    assert champions.keys() == {str(run.pk) for run in leaders}
    assert "2 in all, leaving out 4" in text


def test_a_page_of_many_conditions_tests_each_against_the_highest(signed_in, owner, monkeypatch):
    monkeypatch.setattr("experiments_app.lab.analysis.statistics.MOST_IN_PAIRS", 3)
    rows = ({"name": name} for name in "ABCDE")
    experiment = finished(grippers(*rows, replicates=2, generations=3), owner)
    text, _, _ = saved(signed_in, experiment)
    files = json.loads(json.loads(unpacked(text))["page"])["metrics"]["grasping"]["files"]
    assert len(files["tests.csv"].splitlines()) == 1 + 4
    assert "The site's downloads test them all" in text
    served = signed_in.get(f"{experiment.get_absolute_url()}findings/tests.csv?metric=grasping")
    assert len(served.getvalue().splitlines()) == 1 + 10


def test_any_text_survives_packing_in_pieces(monkeypatch):
    monkeypatch.setattr(bundle, "PIECE_BYTES", 3)
    page = {"name": 'a "b" \\" \\n \n \t \0 δ 🦎 \u2028 </script>'}
    content = json.loads(gzip.decompress(base64.b64decode(bundle.packed(page, {"entry": "x"}))))
    assert (json.loads(content["page"]), content["entry"]) == (page, "x")

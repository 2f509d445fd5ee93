"""Which robot a page shows, and what it says of it."""

import json

import pytest

from experiments_app.execution import questions
from experiments_app.execution.launch import launch
from experiments_app.execution.worker import Worker
from experiments_app.lab.core.study import CHECK
from experiments_app.live import subjects
from experiments_app.models import Individual
from experiments_app.models.results import front_of
from experiments_app.reading import champions
from tests.support.definitions import grippers, walkers
from tests.support.people import unpacked
from tests.support.work import drain, finished

MARK = 'data-verdict="artefact"'


def subject(name, experiment, **options):
    return subjects.SUBJECTS[name].build(subjects.Request(experiment, False, options))


def address(run, number):
    return f"{run.experiment.get_absolute_url()}runs/{run.pk}/robots/{number}/"


def ask(client, url, **options):
    return client.post(url, {"kind": "what-if", "options": options}, "application/json")


def test_an_artefact_is_marked_wherever_it_appears(signed_in, owner):
    experiment = finished(walkers(generations=2, trial_seconds=1), owner)
    run, base = experiment.runs.get(), experiment.get_absolute_url()
    child = run.individuals.last()
    child.parents = [run.champion]
    child.pk, child.number, child.score = None, 99, None
    child.save()

    def marks():
        chart = subject("population", experiment, x="size", y="speed")
        return {
            "home": MARK in signed_in.get("/").text,
            "gallery": MARK in signed_in.get(f"{base}findings/gallery").text,
            "ancestors": MARK in signed_in.get(address(run, 99)).text,
            "offline": b"artefact</option>" in signed_in.get(f"{base}offline.html").getvalue(),
            "runs": str(run.pk) in subject("runs", experiment)[0]["artefacts"],
            "chart": "an artefact" in chart["layout"]["annotations"][-1]["hovertext"],
            "stage": subject("champion", experiment)["answers"][CHECK]["verdict"] == "artefact",
        }

    for verdict in ("robust", "artefact"):
        run.answers.filter(kind=CHECK).update(data={"verdict": verdict, "summary": "It slides."})
        experiment.lock(experiment.pk)
        found = marks()
        assert found == dict.fromkeys(found, verdict == "artefact")


def test_no_champion_is_picked_across_unlike_scales(signed_in, owner):
    network, simple = {"name": "Network"}, {"name": "Simple", "controller": "simple"}
    experiment = launch(grippers(network, simple, generations=50), owner)
    assert champions.featured_condition(experiment).name == "Network"
    drain()
    experiment.runs.filter(condition__name="Network").update(score=30)
    assert champions.featured_condition(experiment).name == "Simple"
    overview = signed_in.get(experiment.get_absolute_url()).text
    assert "Of all conditions" not in overview
    assert "selected>Simple<" in overview
    assert subject("champion", experiment)["origin"] == "Simple, replicate 1"
    assert "in “Simple”" in signed_in.get("/").text
    saved = signed_in.get(f"{experiment.get_absolute_url()}offline.html").getvalue().decode()
    assert saved.index(">Simple, replicate 1") < saved.index(">Network, replicate 1")
    assert len(json.loads(json.loads(unpacked(saved))["page"])["champions"]) == 2


def test_like_scales_have_one_champion(signed_in, owner):
    experiment = finished(grippers({"name": "A"}, {"name": "B"}, generations=5), owner)
    experiment.runs.filter(condition__name="A").update(score=30)
    assert "Of all conditions" in signed_in.get(experiment.get_absolute_url()).text
    assert subject("champion", experiment)["origin"] == "A, replicate 1"
    assert "in “" not in signed_in.get("/").text


def test_a_robot_that_has_left_the_front_still_opens_from_its_point(signed_in, owner):
    experiment = launch(grippers(generations=3000, third_objective="conservatism"), owner)
    run, worker = experiment.runs.get(), Worker()
    while not front_of(run.pk):
        worker.work_once()
    genomes = {robot.number: robot.genome for robot in front_of(run.pk)}
    points = subject("population", experiment, x="age", y="grasping")["data"][0]["customdata"]
    drain(worker)
    _, number, seal = next(point for point in points if not Individual.find(run.pk, point[1]))

    url = address(run, number)
    assert signed_in.get(url, {"seal": seal}).context["page"]["robot"]["seal"] == seal
    genome = signed_in.get(f"{url}robot.json", {"seal": seal}).getvalue()
    assert json.loads(genome) == genomes[number]
    ask(signed_in, f"{url}ask?seal={seal}", cut=True)
    drain(worker)
    answer = ask(signed_in, f"{url}ask?seal={seal}", cut=True).json()["answer"]
    assert answer["genome"]["lengths"] == genomes[number]["lengths"]
    for wrong in ("", "\0", "é:é", seal[:-1], f"A{seal}"):
        assert signed_in.get(url, {"seal": wrong}).status_code == 404
    assert signed_in.get(address(run, 10**9), {"seal": seal}).status_code == 404


def test_an_old_champion_keeps_its_star(owner, monkeypatch):
    experiment = finished(walkers(generations=2, trial_seconds=1), owner)
    experiment.runs.update(champion=0)
    monkeypatch.setattr(subjects, "MAX_POINTS", 3)
    everyone, star, *_ = subject("population", experiment, x="size", y="size")["data"]
    assert [number for _, number in everyone["customdata"]] == [0, 7, 8, 9]
    assert star["customdata"][0][1] == 0


def test_every_edge_of_a_gripper_can_be_changed_at_once(signed_in, owner):
    run = finished(grippers(generations=5), owner).runs.get()
    url = f"{address(run, run.champion)}ask"
    for sign in (-1, 1):
        edges = [{"source": s, "target": t, "sign": sign} for s in range(14) for t in range(14)]
        ask(signed_in, url, edges=edges)
        drain()
        answer = ask(signed_in, url, edges=edges).json()["answer"]
        assert answer["description"]["matrix"] == [[sign] * 14] * 14
    assert "longer than" in ask(signed_in, url, edges=edges * 3).json()["error"]


def test_the_rate_limit_says_how_long_to_wait(signed_in, owner, monkeypatch):
    monkeypatch.setattr(questions, "QUESTIONS_A_MINUTE", 1)
    run = finished(grippers(generations=5), owner).runs.get()
    url = f"{address(run, run.champion)}ask"
    ask(signed_in, url, cut=True)
    refused = ask(signed_in, url, lengths=[{"segment": 0, "length": 1.5}])
    assert refused.status_code == 429
    assert 1 <= refused.json()["retry_seconds"] <= 60


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("gripper", ["Über (2)"]),
        ("WALKING robots", ["Snakes"]),
        ("grasping", ["Über (2)"]),
        ("über (2", ["Über (2)"]),
        (".*", []),
    ],
)
def test_search_finds_what_a_card_says(signed_in, owner, query, names):
    launch(grippers(name="Über (2)"), owner)
    launch(walkers(name="Snakes"), owner)
    cards = signed_in.get("/", {"q": query}).context["cards"]
    assert [card["experiment"].name for card in cards] == names

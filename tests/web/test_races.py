"""Who gets a lane, and what a race says about that."""

import json

import numpy as np
import pytest

from experiments_app.execution.launch import launch
from experiments_app.lab.analysis import figures
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.core.results import History
from experiments_app.models import Individual, Samples
from experiments_app.reading.races import Races, of_generations
from tests.support.definitions import grippers, walkers
from tests.support.people import unpacked


@pytest.fixture
def scored(owner):
    """An experiment with made-up champions, of which later runs have the better."""

    def make(*conditions, replicates=1):
        named = ({"name": f"C{index}"} | each for index, each in enumerate(conditions))
        experiment = launch(walkers(*named, replicates=replicates), owner)
        for score, run in enumerate(experiment.runs.order_by("condition__position", "replicate")):
            experiment.runs.filter(pk=run.pk).update(champion=7, score=score)
        return experiment

    return make


def labels(line_up):
    return [entrant["label"] for entrant in line_up["entrants"]]


def test_each_condition_s_best_races_in_its_colour(scored):
    experiment = scored({}, {}, {}, replicates=2)
    experiment.runs.filter(condition__position=1).update(score=None)
    best = experiment.runs.get(condition__position=2, replicate=2)
    best.answers.create(number=7, kind="check", data={"verdict": "artefact", "summary": "Slides."})
    races = Races(experiment)
    line_up = races.line_up()
    assert labels(line_up) == ["C0", "C2"] and line_up["note"] == ""
    assert line_up["entrants"][1] == {
        "run": best.pk,
        "number": 7,
        "label": "C2",
        "colour": figures.colour(2),
        "artefact": "Slides.",
    }
    assert labels(races.line_up("2")) == ["Replicate 1", "Replicate 2"]
    with pytest.raises(InputError, match="no such race"):
        races.line_up("3")


def test_too_many_runs_are_picked_from_each_condition_in_turn(scored):
    races = Races(scored({}, {}, replicates=12))
    everyone, one = races.line_up("runs"), races.line_up("0")
    assert labels(everyone) == [f"C{c}, replicate {r}" for c in (0, 1) for r in range(8, 13)]
    assert everyone["note"].startswith("10 of 24 runs have a lane: each condition's best, then")
    assert labels(one) == [f"Replicate {r}" for r in range(3, 13)]
    assert one["note"] == "The best 10 of 12 runs have a lane."


@pytest.mark.parametrize(
    ("first", "reason"), [({}, "10 best conditions"), ({"task": "forward"}, "cannot be ranked")]
)
def test_too_many_conditions_are_picked_by_a_stated_rule(scored, first, reason):
    line_up = Races(scored(first, *[{}] * 11)).line_up()
    assert labels(line_up) == [f"C{index}" for index in range(2, 12)]
    assert line_up["note"].startswith("10 of 12 conditions") and reason in line_up["note"]


def test_a_race_names_the_trial_s_settings_that_differ(scored):
    line_up = Races(scored({"friction": 0.5}, {"population": 8})).line_up()
    assert line_up["note"] == "Their trials differ in “Friction”."


def test_a_run_races_its_first_and_latest_champions_and_some_between(scored):
    run = scored({}).runs.get()
    samples = np.array([(generation, generation // 2) for generation in range(40)], dtype=float)
    Samples.holding(run.pk, History(("generation", "champion"), samples)).save()
    Individual.objects.bulk_create(
        Individual(run=run, number=n, born=0, score=n or None, parents=[], metrics={}, genome={})
        for n in range(20)
    )
    line_up = of_generations(run)
    assert labels(line_up) == [f"Generation {generation}" for generation in range(2, 39, 4)]
    assert line_up["note"].startswith("10 of its 19 champions")


@pytest.mark.parametrize(
    ("definition", "has_race"),
    [(walkers(replicates=2), True), (walkers(), False), (grippers(replicates=2), False)],
)
def test_only_several_walkers_race_or_carry_the_muxer(signed_in, owner, definition, has_race):
    address = launch(definition, owner).get_absolute_url()
    offline = signed_in.get(f"{address}offline.html").getvalue().decode()
    assert ('id="race"' in signed_in.get(address).text) == ('id="race"' in offline) == has_race
    modules = json.loads(unpacked(offline))["modules"]
    assert any("mediabunny" in path for path in modules) == has_race

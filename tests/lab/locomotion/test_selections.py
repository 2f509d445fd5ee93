"""Whole runs under each selection, and what is refused before one starts."""

import re
from collections import Counter
from pathlib import Path

import pytest
from numpy.random import default_rng

from experiments_app.lab.core.errors import InputError
from experiments_app.lab.definition import Definition
from experiments_app.lab.locomotion.design import Design
from experiments_app.lab.locomotion.metrics.metric import METRICS
from experiments_app.lab.locomotion.settings import LocomotionSettings
from experiments_app.lab.locomotion.study import STUDY
from experiments_app.lab.search.selections.selection import Entrant
from tests.lab.locomotion.runs import run, steps_from
from tests.support.definitions import walkers

ELITIST = {"selection": "elitist", "generations": 5}
GENERATIONAL = {"selection": "generational", "population": 4, "offspring": 6, "generations": 5}
MAP = {"selection": "map-elites", "population": 3, "offspring": 8, "generations": 5}


def alive_after(found, generation):
    deaths = {number: died for step in found.steps for number, died in step.deaths.items()}
    born = (robot for robot in found.robots if robot.born <= generation)
    return [robot for robot in born if deaths.get(robot.number, generation + 1) > generation]


def ranked(robots):
    return sorted((robot for robot in robots if robot.score is not None), key=lambda r: -r.score)


def test_elitist_keeps_the_fittest_ever_born():
    found = run(**ELITIST)
    assert ranked(alive_after(found, 4)) == ranked(found.robots)[:8]


def test_generational_keeps_the_fittest_children_and_remembers_its_champion():
    found = run(**GENERATIONAL)
    for generation in range(1, 5):
        children = [robot for robot in found.robots if robot.born == generation]
        assert ranked(alive_after(found, generation)) == ranked(children)[:4]
    assert found.champion == ranked(found.robots)[0]
    assert found.samples[-1].metrics["champion_fitness"] == found.champion.score


def test_a_map_holds_the_fittest_ever_born_of_each_cell_however_small_its_start():
    found = run(**MAP)
    grid = STUDY.map_grid(found.settings)
    for sample in found.samples:
        born = [robot for robot in found.robots if robot.born <= sample.generation]
        elites = [born[place] for place in sorted(grid.elites(born).values())]
        assert alive_after(found, sample.generation) == elites
        assert sample.metrics["map_coverage"] == len(elites) / grid.size
        assert sample.metrics["qd_score"] == pytest.approx(sum(each.score for each in elites))
        assert sample.metrics["speed_mean"] * len(elites) == pytest.approx(
            sample.metrics["qd_score"]
        )
    assert len(elites) > found.settings.population and found.champion in elites


def test_a_map_records_a_further_metric_that_spans_it_and_outlives_being_empty():
    found = run(**MAP, map_x="parent_likeness", map_y="Contacts")
    assert found.settings.metrics == ("parent_likeness", "contacts")
    first, *_, last = (sample.metrics["map_coverage"] for sample in found.samples)
    assert first == 0 < last  # no founder has a parent to be like


@pytest.mark.parametrize("settings", [ELITIST, GENERATIONAL, MAP], ids=lambda it: it["selection"])
def test_an_extended_run_is_the_longer_run(settings):
    settings = settings | {"metrics": ("diversity", "parent_likeness")}
    short, whole = run(**settings | {"generations": 3}), run(**settings)
    later = steps_from(STUDY.extend(short.steps[-1].state, 5))
    assert [step.samples for step in later] == [step.samples for step in whole.steps[-2:]]
    assert later[-1].state == whole.steps[-1].state


@pytest.mark.parametrize("selection", ["tournament", "elitist", "generational"])
@pytest.mark.parametrize(("parents", "share"), [("uniform", 1 / 4), ("tournament", 7 / 16)])
def test_parents_differ_and_are_drawn_as_the_setting_says(selection, parents, share):
    part = Design(LocomotionSettings(selection=selection, parents=parents)).selection
    pick, rng = part.parent_picker([Entrant(n, n, 0, {}) for n in range(4)]), default_rng(1)
    pairs = [pick(2, rng) for _ in range(2000)]
    assert all(first != second for first, second in pairs)
    assert Counter(first for first, _ in pairs)[3] / 2000 == pytest.approx(share, abs=0.03)
    assert ("drawn uniformly" in part.methods()) == (parents == "uniform")


def test_a_map_spans_the_bodies_that_can_grow_unless_it_is_given_a_range():
    def spans(**settings):
        grid = STUDY.map_grid(LocomotionSettings(selection="map-elites", **settings))
        return [(axis.low, axis.high, axis.bins) for axis in grid]

    assert spans() == [(1, 30, 10), (1, 8, 8)]
    assert spans(max_modules=10) == [(1, 10, 10), (1, 7, 7)]
    own = {"map_y": "speed", "map_x_range": (5, 12), "map_y_range": (-1, 1), "map_bins": 4}
    assert spans(**own) == [(5, 12, 4), (-1, 1, 4)]


def test_a_fixed_body_gets_a_map_of_gaits():
    definition = walkers(selection="map-elites", body="spider")
    definition.require_launchable()
    assert definition.conditions[0].settings.metrics == ("straightness", "balance")


def test_maps_are_compared_only_on_the_same_grid_and_fitness():
    def scales(**settings):
        chosen = LocomotionSettings(selection="map-elites", **settings)
        return [STUDY.scale(chosen, key) for key in ("map_coverage", "qd_score")]

    def alike(**settings):
        return [ours == theirs for ours, theirs in zip(scales(), scales(**settings), strict=True)]

    assert alike(mutation_rate=1) == [True, True]
    assert alike(task="forward") == [True, False]
    assert alike(map_bins=5) == [False, False]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"selection": "generational"}, "offspring: should be at least 6, since only children"),
        ({"selection": "afpo", "parents": "uniform"}, "parents: has no effect"),
        (MAP | {"parents": "uniform"}, "parents: has no effect"),
        (ELITIST | {"parents": "uniform", "tournament_size": 3}, "tournament_size: has no effect"),
        ({"map_x": "speed"}, "map_x: has no effect"),
        (MAP | {"map_x": "hinges"}, "map_x: robots have no metric “hinges”"),
        (MAP | {"map_x": "diversity"}, "map_x: robots have no metric “diversity”"),
        (MAP | {"map_y": "size"}, "map_y: should differ"),
        (
            MAP | {"body": "spider", "map_x": "size"},
            "map_x: “Size” cannot span a map, since the body is fixed",
        ),
        (MAP | {"map_y": "learning_delta"}, "map_y: .* do not learn"),
        (MAP | {"map_y": "height_3d"}, "map_y: .* these bodies are flat"),
        (MAP | {"map_y": "sensors", "kit": "revolve2"}, "map_y: .* has no sensors"),
        (MAP | {"map_x_range": [5, 1]}, "map_x_range: should be two numbers, the lower first"),
        (MAP | {"map_y_range": [5]}, "map_y_range: should be two numbers"),
        (MAP | {"map_x_range": [2.2, 3.5]}, "map_x_range: should hold at least two whole numbers"),
    ],
)
def test_what_cannot_work_is_refused_with_the_reason(settings, reason):
    with pytest.raises(InputError, match=reason):
        walkers(**settings).require_launchable()


def test_a_metric_without_a_usual_range_needs_one_to_span_a_map(monkeypatch):
    monkeypatch.setattr(METRICS.load("balance"), "usual_range", None)
    with pytest.raises(InputError, match="map_y_range: is needed, since “Balance” has no usual"):
        walkers(**MAP, map_y="balance").require_launchable()
    walkers(**MAP, map_y="balance", map_y_range=[0, 1]).require_launchable()


def test_tournaments_for_survivors_keep_their_size_beside_uniform_parents():
    walkers(parents="uniform", tournament_size=3).require_launchable()


def test_the_definitions_in_the_manual_can_be_launched():
    page = (Path(__file__).parents[3] / "docs/search.md").read_text("utf-8")
    texts = re.findall(r"```toml\n(.*?)```", page, re.S)
    assert texts
    for text in texts:
        Definition.from_toml(text).require_launchable()

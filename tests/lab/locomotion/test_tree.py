"""The direct encoding: its operators, and runs that start from given robots."""

import json
import re

import pytest
from numpy.random import default_rng

from experiments_app.lab.core.errors import InputError
from experiments_app.lab.definition import Definition
from experiments_app.lab.locomotion.body.measures import measures
from experiments_app.lab.locomotion.body.modules import cells, limb
from experiments_app.lab.locomotion.classics import CLASSICS
from experiments_app.lab.locomotion.encodings.tree import variation
from experiments_app.lab.locomotion.encodings.tree.draft import Draft
from experiments_app.lab.locomotion.formats.walker_file import from_document
from experiments_app.lab.locomotion.study import STUDY
from tests.lab.locomotion.designs import design_of, family
from tests.lab.locomotion.runs import DATA, run

CORE = ["core", None, None, 0]
FEELER = {
    "body": [CORE, ["hinge", 0, 1, 0], ["brick", 1, 1, 0], ["sensor", 2, 1, 0], ["hinge", 0, 0, 0]],
    "ids": [7, 3],
    "oscillators": [[1, 0.2, 3], [1.5, 0.5, 2]],
    "connections": [[3, 1, 0.7]],
    "settings": {"fitness_function": "by_alice"},
}
TOWER = {"body": [CORE, ["brick", 0, 1, 90], ["hinge", 1, 3, 0]]}
CLASH = {"body": [CORE, *(["brick", n, 3, 0] for n in range(4)), ["hinge", 0, 0, 0]]}
SPIDER = CLASSICS["spider"]


def changed(walker, change, seed):
    change(draft := Draft(walker, default_rng(seed)))
    return draft.finished()


def lifts(walker):
    pairs = zip(walker.hinge_ids, walker.robot.hinges, strict=True)
    return {id: not hinge.axis[2] for id, hinge in pairs}


@pytest.mark.parametrize("kit", ["robogen", "revolve2"])
@pytest.mark.parametrize("dimensions", [2, 3])
def test_every_body_fits_and_some_have_legs(kit, dimensions):
    design = design_of(encoding="tree", kit=kit, dimensions=dimensions, max_modules=18)
    walkers = [design.develop(genome) for _, genome in family(design, 30)]
    for walker in walkers:
        body = walker.body
        assert len(set(cells(body))) == len(body) <= 18
        assert walker.hinges
        assert not walker.is_ruled_out
        assert all(max(limb(body, i)) - i < len(limb(body, i)) for i in range(len(body)))
    assert any(z for each in walkers for _, _, z in cells(each.body)) == (dimensions == 3)
    legs = [sum(each.body[hinge].parent == 0 for hinge in each.hinges) for each in walkers[:30]]
    assert sum(count >= 3 for count in legs) >= 5


def test_moved_limbs_keep_their_hinges_and_how_they_bend():
    children = [changed(SPIDER, variation.swap, seed) for seed in range(30)]
    assert len({child.body for child in children}) > 15
    assert all(lifts(child) == lifts(SPIDER) for child in children)


def test_turning_a_hinge_changes_that_hinge_alone():
    for child in (changed(SPIDER, variation.turn_hinge, seed) for seed in range(10)):
        assert len(lifts(child).items() - lifts(SPIDER).items()) == 1


def test_a_mirrored_limb_makes_a_body_symmetric():
    arm = from_document({"body": [CORE, ["brick", 0, 3, 0], ["hinge", 1, 2, 90]]}).walker
    children = {changed(arm, variation.mirror, seed) for seed in range(10)}
    assert {(1, 1, 0), (-1, -1, 0)} == {cells(child.body)[-1] for child in children}
    assert all(measures(each.body)["symmetry"] == 1 for each in children)
    assert all(len(set(each.hinge_ids)) == 2 for each in children)


def test_a_child_has_limbs_and_brain_genes_of_both_parents():
    design, rng, mixed = design_of(encoding="tree"), default_rng(1), 0

    def genes(genome):
        walker = design.develop(genome)
        values = design.controller.to_json(walker.parameters)
        return {(id, *own) for id, own in zip(walker.hinge_ids, values, strict=True)}

    for _ in range(30):
        first, second = (design.encoding.random(rng) for _ in range(2))
        child = genes(design.encoding.offspring([first, second], False, rng))
        assert child <= genes(first) | genes(second)
        mixed += bool(child & genes(first) and child & genes(second))
    assert mixed > 15


def test_a_sensor_stays_wired_to_its_hinge_wherever_they_go():
    design = design_of(encoding="tree", starting_robots=json.dumps(FEELER))
    stored = [design.encoding.to_json(genome) for _, genome in family(design)]
    wired = [each for each in map(design.newborn, stored) if each.connections]
    assert len({each.connections for each in wired}) > 5
    for walker in wired:
        assert all(walker.body[source].type == "sensor" for source, _, _ in walker.connections)
        assert {weight for _, _, weight in walker.connections} == {0.7}


def test_generation_0_is_the_given_robots_and_then_their_mutants():
    given = json.dumps([FEELER, TOWER])
    result = run(encoding="tree", dimensions=3, starting_robots=given, generations=1)
    feeler, tower, *mutants = result.robots
    assert feeler.genome == {key: FEELER[key] for key in ("body", "ids", "connections")} | {
        "brain_genes": FEELER["oscillators"]
    }
    assert tower.genome["body"] == TOWER["body"]
    assert tower.genome["brain_genes"][0][2] >= 1  # it came with no gait, but is not left still
    assert all(each.genome["body"] not in (FEELER["body"], TOWER["body"]) for each in mutants)
    assert "first of 2" in STUDY.previews(result.settings)["starting_robots"].warning
    blind = STUDY.anonymous(result.settings)
    assert "alice" not in blind.model_dump_json()
    assert run(**blind.model_dump()).robots == result.robots


@pytest.mark.parametrize("kit", ["robogen", "revolve2"])
def test_a_run_evolves_on_from_a_robot(kit):
    first = run(encoding="tree", kit=kit)
    changes = STUDY.sequels(first.settings, first.champion)["Evolve on from this robot"]
    founder = run(encoding="tree", kit=kit, generations=1, **changes).robots[0]
    assert (founder.genome, founder.score) == (first.champion.genome, first.champion.score)


@pytest.mark.parametrize(
    ("given", "settings", "cause"),
    [
        (TOWER, {}, "dimensions: should be 3"),
        (FEELER, {"max_modules": 3}, "max_modules: should be at least 4"),
        ([FEELER, CLASH], {}, "robot 2: this body has two modules in one cell"),
        ([], {}, "from 1 to 500 robots"),
        ([FEELER, TOWER | {"kit": "revolve2"}], {}, "of one kit"),
        (FEELER, {"kit": "revolve2"}, "kit: should be “robogen”"),
    ],
)
def test_starting_robots_that_do_not_fit_are_refused(given, settings, cause):
    try:
        design = design_of(encoding="tree", starting_robots=json.dumps(given), **settings)
        problems = design.settings.launch_problems()
    except InputError as error:
        problems = error.problems
    assert cause in str(InputError(problems))


def test_the_manuals_definitions_can_be_launched():
    manual = (DATA.parents[1] / "docs/encodings.md").read_text("utf-8")
    definitions = map(Definition.from_toml, re.findall(r"```toml\n(.*?)```", manual, re.S))
    conditions = [each for definition in definitions for each in definition.conditions]
    assert [each.settings.launch_problems() for each in conditions] == [[]] * 4

"""Whatever the encoding and the controller, a child starts from what was learned for its hinges."""

import pytest
from numpy.random import default_rng

from experiments_app.lab.core.records import Individual
from experiments_app.lab.locomotion.controllers.genes import random_values
from experiments_app.lab.locomotion.evolution.breeding import Breeder
from tests.lab.locomotion.designs import design_of
from tests.lab.locomotion.runs import run

BODIES = [{"encoding": name} for name in ("lsystem", "tree", "cppn")] + [{"body": "gecko"}]


def by_hinge(design, walker, values):
    parameters = design.controller.parameters(walker.body)
    keys = [(each.name, *(walker.hinge_ids[h] for h in each.hinges)) for each in parameters]
    return dict(zip(keys, values, strict=True))


def brood(**settings):
    """Of parents that have learned random values. Each child with its parents' values by hinge."""
    design = design_of(learning_trials=1, population=12, offspring=60, **settings)
    breeder, controller, rng = Breeder(design, seed=1), design.controller, default_rng(1)
    parents, known = [], {}
    for born in breeder.founders(range(12)):
        walker = design.newborn(born.genome)
        values = random_values(controller, walker.body, rng)
        learned = {controller.key: controller.to_json(values)}
        parents.append(Individual(born.number, 0, born.genome, 1.0, born.metrics, learned=learned))
        known[born.number] = [by_hinge(design, walker, v) for v in (walker.parameters, values)]
    for child in breeder.offspring(parents, generation=1):
        if child.start:
            walker = design.newborn(child.genome)
            own = (by_hinge(design, walker, values) for values in (walker.parameters, child.start))
            yield *own, [known[number] for number in child.parents]


@pytest.mark.parametrize("controller", ["sine", "cpg"])
@pytest.mark.parametrize("body", BODIES)
def test_inherited_hinges_start_from_their_learned_values_and_new_ones_from_birth(body, controller):
    exact, moved, new = 0, 0, 0
    for inborn, start, parents in brood(**body, controller=controller, inheritance="lamarckian"):
        for key, value in start.items():
            lessons = [(born[key], learned[key]) for born, learned in parents if key in born]
            if not lessons:
                new += 1
                assert value == inborn[key]
            elif value in [learned for _, learned in lessons]:
                exact += 1
            else:
                moved += 1
                shifted = [inborn[key] - born + learned for born, learned in lessons]
                assert value in shifted or (controller, abs(value)) == ("cpg", 1)
            assert controller == "sine" or abs(value) <= 1
    assert exact > max(100, moved)
    assert bool(moved) == (body != {"encoding": "cppn"})
    assert bool(new) == ("encoding" in body)


@pytest.mark.parametrize("body", BODIES)
def test_a_darwinian_child_starts_from_birth(body):
    children = list(brood(**body, controller="cpg"))
    assert children
    assert all(start == inborn for inborn, start, _ in children)


@pytest.mark.parametrize("encoding", ["tree", "cppn"])
def test_a_lamarckian_copy_walks_at_birth_as_its_parent_learned_to(encoding):
    copies = {"crossover_rate": 0, "mutation_rate": 0, "generations": 2, "learning_trials": 3}
    robots = run(kit="revolve2", encoding=encoding, inheritance="lamarckian", **copies).robots
    children = [robot for robot in robots if robot.parents and robot.learned]
    assert children
    for child in children:
        assert child.metrics["speed_before"] == robots[child.parents[0]].metrics["speed"]

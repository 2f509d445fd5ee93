"""CPPNs grow what Revolve2's grow, and evolve by its odds."""

import json
import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from numpy.random import default_rng

from experiments_app.lab.core.errors import InputError
from experiments_app.lab.locomotion.body.modules import cells
from experiments_app.lab.locomotion.controllers.controller import Controller, Parameter
from experiments_app.lab.locomotion.controllers.cpg import Cpg
from experiments_app.lab.locomotion.encodings.cppn import brain, neat
from experiments_app.lab.locomotion.encodings.cppn.encoding import Cppn
from experiments_app.lab.locomotion.encodings.cppn.growth import grow
from experiments_app.lab.locomotion.encodings.cppn.network import Link, Network, Node
from experiments_app.lab.locomotion.encodings.cppn.showing import change
from experiments_app.lab.locomotion.encodings.encoding import Setup
from experiments_app.lab.locomotion.formats.walker_file import body_from_json, body_to_json
from experiments_app.lab.locomotion.study import STUDY
from tests.lab.locomotion.designs import design_of, family
from tests.lab.locomotion.revolve2 import vectors
from tests.lab.locomotion.runs import run

ACTIVATIONS = {
    "tanh": np.tanh,
    "sin": np.sin,
    "linear": lambda x: x,
    "gauss": lambda x: 2 * np.exp(-(x**2)) - 1,
}


def layered(layers):
    def pattern(values):
        for layer in layers:
            values = ACTIVATIONS[layer["activation"]](np.dot(layer["weights"], values))
        return values

    return pattern


def test_bodies_grow_as_in_revolve2():
    assert len(vectors("growth")) == 40
    for vector in vectors("growth"):
        body, _ = grow(layered(vector["network"]), max_modules=10, offset=11)
        assert body_to_json(body) == vector["body"], vector["id"]
        assert [[y, -x, z] for x, y, z in cells(body)] == vector["cells"]


def test_oscillators_get_revolve2s_weights():
    assert brain.output_count(Cpg()) == 1
    for vector in vectors("cpg"):
        asked = brain.queries(Cpg(), body_from_json(vector["body"]), outputs=1)
        weights = brain.values(layered(vector["network"]), asked)
        assert weights == pytest.approx(vector["network_weights"], abs=1e-6), vector["id"]


@pytest.mark.parametrize(
    ("function", "value"),
    [
        ("tanh", math.tanh(-1)),
        ("sin", math.sin(-1)),
        ("sign", -1),
        ("gauss", 2 * math.exp(-0.5) - 1),
        ("linear", -0.5),
    ],
)
def test_a_hidden_node_feeds_the_output(function, value):
    links = Link(100, 2, 0.3), Link(0, 2, 0.1), Link(1, 100, -0.25)
    network = Network(2, 1, "sin", (Node(100, function, 2.0),), links)
    assert network([1, 2]) == [pytest.approx(math.sin(3.025 * (0.1 + 0.3 * value)))]


def test_the_offset_saturates_new_networks_as_it_does_in_revolve2():
    def different_bodies(offset):
        design = design_of(kit="revolve2", cppn_offset=offset)
        return len({design.develop(genome).body for _, genome in family(design, 300, 0)})

    assert 225 < different_bodies(0) < 270  # Revolve2: 248
    assert 30 < different_bodies(11) < 80  # 61


def test_mutations_keep_their_odds_and_leave_sound_networks():
    rng = default_rng(1)
    network = neat.new(5, 5, "tanh", rng)
    while len(network.hidden) < 3:
        network = neat.mutate(network, rng)
    mutants = [neat.mutate(network, rng) for _ in range(2000)]
    assert not any(each.flaw() for each in mutants)
    kinds = Counter(change(network, each).lstrip("0123456789 ") for each in mutants)
    odds = {"weights changed": 90, "link added": 8, "another function in a node": 3}
    odds |= {"link removed": 2, "node added": 1}
    assert {k: 104 * n / 2000 for k, n in kinds.items()} == pytest.approx(odds, rel=0.04, abs=1.3)


def test_weights_are_shifted_or_redrawn():
    rng, links = default_rng(1), tuple(Link(source, 10, 7.9) for source in range(10))
    mutants = [neat.mutate(Network(10, 1, "sin", (), links), rng) for _ in range(1000)]
    weights = np.array([[w for *_, w in each.links] for each in mutants if len(each.links) == 10])
    redrawn = abs(weights) <= 1
    assert (redrawn | ((weights >= 7.7) & (weights <= 8))).all()
    assert redrawn.all(axis=1).mean() == pytest.approx(0.25, abs=0.04)
    assert redrawn[~redrawn.all(axis=1)].mean() == pytest.approx(0.2, abs=0.02)


def test_a_cross_has_the_smaller_parents_links_and_weights_of_both():
    small = Network(20, 1, "sin", (), tuple(Link(source, 20, 1.0) for source in range(15)))
    large = replace(small, links=tuple(Link(source, 20, 2.0) for source in range(3, 20)))
    for parents in ((small, large), (large, small)):
        sources, _, weights = zip(*neat.crossover(*parents, default_rng(1)).links, strict=True)
        assert (sources, weights[:3], set(weights[3:])) == (tuple(range(15)), (1, 1, 1), {1, 2})


@pytest.mark.parametrize("dimensions", [2, 3])
def test_only_a_body_of_three_dimensions_leaves_the_ground(dimensions):
    design = design_of(encoding="cppn", dimensions=dimensions)
    walkers = [design.develop(genome) for _, genome in family(design)]
    assert all(len(set(cells(each.body))) == len(each.body) <= 20 for each in walkers)
    assert any(z for each in walkers for _, _, z in cells(each.body)) == (dimensions == 3)
    assert {abs(hinge.axis[2]) for each in walkers for hinge in each.robot.hinges} == {0, 1}


def test_any_controller_gets_a_value_of_its_own_for_each_parameter():
    class Dense(Controller):
        def parameters(self, body):
            return [Parameter(f"w{index}", 3, 5) for index in range(10 + len(body))]

        def start(self, walker):
            raise NotImplementedError

    encoding = Cppn()
    encoding.fit_to(Setup.of()._replace(controller=Dense()))
    walker = encoding.develop(encoding.random(default_rng(1)))
    assert len(set(walker.parameters)) == 10 + len(walker.body)
    assert 3 <= min(walker.parameters) < max(walker.parameters) <= 5


def test_its_description_shows_the_decisions_that_grew_the_body():
    design = design_of(kit="revolve2")
    for _, genome in family(design, 20, 40):
        walker, shown = design.develop(genome), design.encoding.describe(genome)["cppns"]
        names, grown = [node["name"] for node in shown["body"]["nodes"]], {}
        for each in shown["body"]["questions"]:
            kind, *turn = (names[winner] for winner in each["winners"])
            for module in each["modules"]:
                grown[module] = kind, each["parent"], each["slot"], 90 * (turn == ["rolled"])
        assert grown == dict(enumerate(walker.body[1:], 1))
        weights = [each["values"][each["winners"][0]] for each in shown["brain"]["questions"]]
        assert weights == pytest.approx(walker.parameters, abs=1e-3)


def test_a_run_evolves_on_from_a_robot():
    first = run(kit="revolve2")
    changes = STUDY.sequels(first.settings, first.champion)["Evolve on from this robot"]
    assert changes == {"cppn_file": STUDY.write(first.settings, first.champion, ".cppn")}
    founder, mutant, *_ = run(kit="revolve2", generations=1, **changes).robots
    assert (founder.genome, founder.score) == (first.champion.genome, first.champion.score)
    assert "body CPPN: " in STUDY.changes(first.settings, founder, mutant)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"links": [[0, 5, "x"]]}, "body_cppn.links.0.2: Input should be a valid number"),
        ({"links": [[0, n, 9] for n in range(5, 10)]}, "body_cppn has a weight beyond ±8"),
        ({"links": [[77, n, 1] for n in range(5, 10)]}, "body_cppn has a dead end"),
        ({"hidden": [[10**15, "sin", 1]]}, "whose id is not from 100"),
        ({"inputs": 10**9}, "should have 5 inputs"),
        (
            {
                "hidden": [[100, "sin", 1], [101, "sin", 1]],
                "links": [[100, 101, 1], *([101, n, 1] for n in (100, *range(5, 10)))],
            },
            "body_cppn has a loop",
        ),
        ("{", "not valid JSON"),
        ('{"body": [["core", null, null, 0]]}', "should hold body_cppn and brain_cppn"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(damage, cause):
    if not isinstance(damage, str):
        stored = Cppn().to_json(Cppn().random(default_rng(1)))
        damage = json.dumps(stored | {"body_cppn": stored["body_cppn"] | {"hidden": []} | damage})
    with pytest.raises(InputError, match=f"cppn_file.*{cause}"):
        design_of(encoding="cppn", cppn_file=damage)

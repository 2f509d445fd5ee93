import numpy as np
import pytest

from experiments_app.lab.locomotion.body.descriptors import descriptors
from experiments_app.lab.locomotion.body.geometry import is_self_touching
from experiments_app.lab.locomotion.body.modules import FRONT, LEFT, Module, flat_places, places
from experiments_app.lab.locomotion.body.oscillator import as_oscillators
from experiments_app.lab.locomotion.classics import CLASSICS
from experiments_app.lab.locomotion.encodings.lsystem.develop import develop, origins, rewrite
from experiments_app.lab.locomotion.encodings.lsystem.genotype import read_genotype, sentence_length
from tests.lab.locomotion.runs import VECTORS


def close(actual, expected, tolerance=1e-6):
    np.testing.assert_allclose(np.ravel(actual), np.ravel(expected), atol=tolerance, rtol=0)


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["id"])
def test_a_genotype_grows_as_it_does_in_revolve(vector):
    genotype = read_genotype(vector["genotype"])
    grown = develop(genotype, vector["max_modules"])

    symbols = [genotype[rule][at] for rule, at in origins(genotype, vector["max_modules"])]
    assert len(rewrite(genotype)) == sentence_length(genotype) == vector["sentence_length"]
    assert [
        [
            symbol.name,
            *((None, None) if module.type == "core" else (module.parent, module.slot)),
            module.orientation,
            *((None, None) if module.type == "sensor" else place.cell[:2]),
        ]
        for symbol, module, place in zip(symbols, grown.body, flat_places(grown.body), strict=True)
    ] == vector["body"]
    oscillators = zip(grown.hinges, as_oscillators(grown.parameters), strict=True)
    close([(hinge, *values) for hinge, values in oscillators], vector["oscillators"])
    close(grown.connections, vector["connections"])
    assert descriptors(grown.body) == pytest.approx(vector["descriptors"], abs=1e-6)

    robot, rest = grown.robot, vector["rest"]
    _, centres, sizes, masses, _ = (1000 * np.array(c) for c in zip(*robot.boxes, strict=True))
    close(masses.sum(), rest["mass_g"], 0.01)
    close(np.average(centres, axis=0, weights=masses), rest["com_mm"], 0.01)
    close((centres - sizes / 2).min(axis=0), rest["min_mm"], 0.01)
    close((centres + sizes / 2).max(axis=0), rest["max_mm"], 0.01)
    hinges = [
        (index, 1000 * hinge.pivot[0], 1000 * hinge.pivot[1], *hinge.axis)
        for index, hinge in zip(grown.hinges, robot.hinges, strict=True)
    ]
    close(hinges, rest["hinges"], 0.01)
    assert is_self_touching(robot) == vector["self_touching"]


@pytest.mark.parametrize(("name", "hinges"), [("spider", 8), ("gecko", 6), ("snake", 8)])
def test_the_shipped_bodies_can_be_built(name, hinges):
    robot = CLASSICS[name].robot
    assert len(robot.hinges) == len(CLASSICS[name].parameters) / 3 == hinges
    assert not is_self_touching(robot)


def test_a_roll_lifts_a_limb_off_the_grid_but_not_in_the_flat_projection():
    body = (Module("core"), Module("brick", 0, FRONT, 90), Module("brick", 1, LEFT))
    assert (places(body)[2].cell, flat_places(body)[2].cell) == ((0, 1, 1), (-1, 1, 0))

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments_app.lab.physics.robot import Box, Robot
from experiments_app.lab.physics.trial import Simulator
from experiments_app.lab.physics.world import TILE, Start, World, start_pose
from tests.lab.physics.bodies import FLAT, ROUGH, SPIDER, TILTED, each_engine, idle

PEBBLE = Robot((Box(0, (0, 0, 0), (0.02, 0.02, 0.02), 0.02, module=0),), (), ())


def drawn_height(world, x, y):
    """The height of the ground as a viewer draws it."""
    terrain = world.to_json()
    (column, across), (row, along) = divmod(x / terrain["cell"], 1), divmod(y / terrain["cell"], 1)
    cell = np.roll(terrain["heights"], (-int(row), -int(column)), axis=(0, 1))
    corner = cell[0, 1] if across > along else cell[1, 0]
    more, less = max(across, along), min(across, along)
    return cell[0, 0] * (1 - more) + corner * (more - less) + cell[1, 1] * less


@each_engine
def test_a_pebble_comes_to_rest_on_the_ground_that_the_viewer_draws(engine):
    places = np.random.default_rng(0).uniform(-1.8 * TILE, 1.8 * TILE, (15, 2))
    with Simulator(engine, PEBBLE, ROUGH) as simulator:
        ends = [simulator.run(idle(PEBBLE), 2, Start(x, y)).end for x, y in places]
    gaps = [z - drawn_height(ROUGH, x, y) for x, y, z in ends]
    assert gaps == pytest.approx([0.01] * len(gaps), abs=0.002)


@given(st.integers(0, 2**32 - 1), st.floats(0.001, 0.05))
def test_a_robot_starts_clear_of_rough_ground(seed, bump_height):
    world, start = World("rough", bump_height=bump_height, seed=seed), Start.varied(seed)
    x, y, z = start_pose(SPIDER, world, start)[:3]
    turn = np.exp(1j * start.heading)
    for box in SPIDER.boxes:
        place = complex(x, y) + turn * complex(*box.centre[:2])
        assert z + box.centre[2] - box.size[2] / 2 > drawn_height(world, place.real, place.imag)


def test_even_ground_is_described_by_its_slope():
    assert FLAT.to_json() == World("rough", bump_height=0).to_json() == {"kind": "flat"}
    assert TILTED.to_json() == {"kind": "tilted", "slope": pytest.approx(0.0873, abs=1e-4)}

"""The Revolve2 kit's speed, and how well each engine agrees with Revolve2.

    uv run python -m benchmarks.revolve2 [speed] [checks]

Revolve2 cannot be installed beside Evosite. The baseline is its model at its own settings (1 ms,
RK4, MuJoCo's defaults), with no other work around it, which is 1.45 times as fast as Revolve2.
"""

import sys
import time
from dataclasses import replace

import mujoco
import numpy as np

from experiments_app import lab
from experiments_app.lab.definition import Definition
from experiments_app.lab.locomotion.body.kits import REVOLVE2
from experiments_app.lab.locomotion.classics import NAMED_BODIES
from experiments_app.lab.locomotion.controllers.cpg import Cpg
from experiments_app.lab.physics.engine import ENGINES, installed_engines, usual_precision
from experiments_app.lab.physics.mjcf import to_mjcf
from tests.lab.locomotion.revolve2 import agreement, displacement, vectors, walker_of
from tests.lab.physics.checks import WORLDS, frozen_check

BASELINE_OVER_REVOLVE2 = 1.45
SECONDS, ROUNDS = 30, 3
EVOLVING = {"population": 24, "offspring": 12, "generations": 4, "mutation_rate": 1}
LEARNING = {"population": 2, "offspring": 1, "generations": 1, "learning_trials": 29}
NAMED = NAMED_BODIES["revolve2"]


def experiment(engine: str, **settings: int) -> tuple[float, list[list[float]]]:
    """Simulated seconds per CPU-second of a whole experiment on the spider, and its gaits."""
    chosen = {"kit": "revolve2", "body": "spider", "engine": engine, **settings}
    definition = Definition.parse({"study": "locomotion", "settings": chosen})
    began = time.process_time()
    (run,) = lab.run(definition).conditions[0].runs
    rate = SECONDS * run.simulations / (time.process_time() - began)
    return rate, [kept.robot.genome["weights"] for kept in run.robots.values()]


def baseline(gaits: list[list[float]]) -> float:
    began = time.process_time()
    for weights in gaits:
        walker = NAMED["spider"].with_parameters(weights)
        spec = mujoco.MjSpec.from_string(to_mjcf(walker.robot, REVOLVE2.world))
        spec.option = mujoco.MjSpec().option
        spec.option.timestep, spec.option.integrator = 0.001, mujoco.mjtIntegrator.mjINT_RK4
        model = spec.compile()
        data, drive = mujoco.MjData(model), Cpg().start(walker)
        for tick in range(1, 20 * SECONDS + 1):
            mujoco.mj_step(model, data, 50)
            data.ctrl[:] = drive(tick / 20, None)
    return SECONDS * len(gaits) / (time.process_time() - began)


def speed() -> None:
    for engine in installed_engines():
        experiment(engine, **LEARNING | {"learning_trials": 1})  # imports and compiles
    rounds = []
    for _ in range(ROUNDS):  # in turn, so that a busy moment slows all alike
        evolving, gaits = experiment("mujoco", **EVOLVING)
        rates = {"baseline": baseline(gaits[::10]), "MuJoCo, evolving": evolving}
        rates["MuJoCo, learning"] = experiment("mujoco", **LEARNING)[0]
        if "pybullet" in installed_engines():
            rates["PyBullet, evolving"] = experiment("pybullet", **EVOLVING | {"generations": 1})[0]
        rounds.append(rates)
    print(f"{'':22}{'s/CPU-s':>8}{'× baseline':>12}{'× Revolve2':>12}")
    for name in rounds[0]:
        rate = np.median([each[name] for each in rounds])
        ratio = np.median([each[name] / each["baseline"] for each in rounds])
        print(f"{name:22}{rate:8.0f}{ratio:12.1f}{ratio * BASELINE_OVER_REVOLVE2:12.1f}")


def checks() -> None:
    walkers = list(map(walker_of, vectors("walks")))
    worlds = [replace(world, g=REVOLVE2.world.g, drop=REVOLVE2.world.drop) for world in WORLDS]
    for engine in installed_engines():
        print(ENGINES[engine].label)
        print("  ratio {:.2f}, error {:.1%}, rank {:.2f}".format(*agreement(engine)))
        usual = usual_precision(engine, REVOLVE2.servo)
        ours, refined = (
            np.array([displacement(engine, walker, each) for walker in walkers])
            for each in (usual, usual.refined())
        )
        print(f"  median change at half the step: {np.median(abs(refined / ours - 1)):.1%}")
        frozen = frozen_check(
            engine, [NAMED[name] for name in ("spider", "gecko", "snake")], worlds
        )
        print(f"  {frozen.name}: {frozen.value:.3f}", flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or ("speed", "checks"):
        {"speed": speed, "checks": checks}[name]()

"""What the control loop asks of a physics engine, and which engines there are."""

from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple, Protocol

from experiments_app.lab.core.errors import InputError
from experiments_app.lab.physics.policy import Senses
from experiments_app.lab.physics.robot import Floats, Robot, Vector
from experiments_app.lab.physics.servo import PositionServo, Servo, SpeedServo
from experiments_app.lab.physics.world import World


class Precision(NamedTuple):
    steps_per_tick: int
    iterations: int  # the most that the solver may take in one step
    rotor_inertia: float  # kg·m² at each hinge, for the servo's gearing

    def step(self, servo: Servo) -> float:
        return servo.tick / self.steps_per_tick

    def refined(self) -> "Precision":
        """The same robot, at half the step and twice the iterations."""
        return self._replace(steps_per_tick=2 * self.steps_per_tick, iterations=2 * self.iterations)


class Engine(Senses, Protocol):
    """One robot in one world. Reading from an engine never changes what it goes on to compute."""

    def place(self, pose: Floats) -> None:
        """Forget all that happened, and put the robot at rest with its core in this pose."""

    def set_gravity(self, gravity: Vector) -> None: ...

    def advance(self, commands: Floats, steps: int) -> None:
        """Step, while each motor follows its servo's command: a speed or an angle."""

    def centre_of_mass(self) -> Floats: ...

    def grounded(self) -> list[int]:
        """The boxes that touched the ground in the last step."""

    def move_ground(self, x: float, y: float) -> None:
        """Put the middle of the rough field here."""

    def gave_up(self) -> bool:
        """Whether the engine has reported a numerical fault since the robot was placed."""

    def close(self) -> None: ...


class Tuning(NamedTuple):
    """How an engine runs robots with one kind of servo."""

    precision: Precision
    cost: tuple[float, float, float]  # CPU-seconds a simulated second: fixed, × hinges, × hinges²


class EngineInfo(NamedTuple):
    label: str
    distribution: str
    adapter: str  # our module, which alone imports the engine
    tunings: Mapping[type[Servo], Tuning]
    tilted_cost: float  # of a trial, over that on flat ground
    rough_cost: float


# The keys are the names that the engines are imported by.
ENGINES = {
    "pybullet": EngineInfo(
        "PyBullet",
        "pybullet",
        "bullet",
        {
            SpeedServo: Tuning(Precision(12, 50, 4e-5), (2.8e-3, 1.5e-4, 4e-5)),
            PositionServo: Tuning(Precision(5, 50, 0.002), (1.9e-3, 5e-4, 0)),
        },
        tilted_cost=1.05,
        rough_cost=2.1,
    ),
    "mujoco": EngineInfo(
        "MuJoCo",
        "mujoco-core",
        "mujoco",
        {
            SpeedServo: Tuning(Precision(10, 50, 0.005), (2.3e-4, 4.6e-5, 1e-6)),
            PositionServo: Tuning(Precision(5, 100, 0.002), (4e-4, 7e-5, 0)),
        },
        tilted_cost=1.4,
        rough_cost=2.8,
    ),
}


def usual_precision(engine: str, servo: Servo = SpeedServo()) -> Precision:  # noqa: B008
    return ENGINES[engine].tunings[type(servo)].precision


def installed_engines() -> dict[str, str]:
    """The name and distribution of each engine that could be imported. None is imported."""
    return {name: info.distribution for name, info in ENGINES.items() if find_spec(name)}


def open_engine(name: str, robot: Robot, world: World, precision: Precision) -> Engine:
    if name not in installed_engines():
        choices = ", ".join(installed_engines())
        raise InputError(f"The engine {name} is not installed. Installed engines: {choices}.")
    adapter = import_module(f"{__package__}.engines.{ENGINES[name].adapter}")
    engine: Engine = adapter.Adapter(robot, world, precision)
    return engine


def cpu_seconds(engine: str, servo: Servo, hinges: int, seconds: float, world: World) -> float:
    """Roughly what one trial costs."""
    info = ENGINES[engine]
    fixed, linear, square = info.tunings[type(servo)].cost
    ground = info.rough_cost if world.is_rough else info.tilted_cost if world.slope else 1
    return ground * seconds * (fixed + linear * hinges + square * hinges**2)

"""What the control loop asks of a physics engine, and which engines there are."""

from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple, Protocol

from experiments_app.lab.core.errors import InputError
from experiments_app.lab.physics.policy import Senses
from experiments_app.lab.physics.robot import Floats, Robot, Vector
from experiments_app.lab.physics.world import World

TICK = 0.125  # seconds between two commands to the servos


class Precision(NamedTuple):
    steps_per_tick: int
    iterations: int  # the most that the solver may take in one step
    rotor_inertia: float  # kg·m² at each hinge, for the servo's gearing

    @property
    def step(self) -> float:
        return TICK / self.steps_per_tick

    def refined(self) -> "Precision":
        """The same robot, at half the step and twice the iterations."""
        return self._replace(steps_per_tick=2 * self.steps_per_tick, iterations=2 * self.iterations)


class Engine(Senses, Protocol):
    """One robot in one world. Reading from an engine never changes what it goes on to compute."""

    def place(self, pose: Floats) -> None:
        """Forget all that happened, and put the robot at rest with its core in this pose."""

    def set_gravity(self, gravity: Vector) -> None: ...

    def advance(self, speeds: Floats, steps: int) -> None:
        """Step, while each motor tries to turn at its speed."""

    def centre_of_mass(self) -> Floats: ...

    def grounded(self) -> list[int]:
        """The boxes that touched the ground in the last step."""

    def move_ground(self, x: float, y: float) -> None:
        """Put the middle of the rough field here."""

    def gave_up(self) -> bool:
        """Whether the engine has reported a numerical fault since the robot was placed."""

    def close(self) -> None: ...


class EngineInfo(NamedTuple):
    label: str
    distribution: str
    adapter: str  # our module, which alone imports the engine
    precision: Precision
    cost: tuple[float, float, float]  # CPU-seconds a simulated second: fixed, × hinges, × hinges²


# The keys are the names that the engines are imported by.
ENGINES = {
    "pybullet": EngineInfo(
        "PyBullet", "pybullet", "bullet", Precision(12, 50, 4e-5), cost=(2.8e-3, 1.5e-4, 4e-5)
    ),
    "mujoco": EngineInfo(
        "MuJoCo", "mujoco-core", "mujoco", Precision(10, 50, 0.005), cost=(2.3e-4, 4.6e-5, 1e-6)
    ),
}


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


def cpu_seconds(engine: str, hinges: int, seconds: float) -> float:
    """Roughly what one trial on flat ground costs."""
    fixed, linear, square = ENGINES[engine].cost
    return seconds * (fixed + linear * hinges + square * hinges**2)

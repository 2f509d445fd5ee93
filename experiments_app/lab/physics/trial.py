"""The control loop: oscillators, sensor feedback and servos, the same for every engine."""

import math
import weakref
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from experiments_app.lab.compiled import kernel
from experiments_app.lab.physics.engine import ENGINES, TICK, Precision, open_engine
from experiments_app.lab.physics.recording import Recorder, Recording
from experiments_app.lab.physics.robot import HINGE_RANGE, Controller, Floats, Robot
from experiments_app.lab.physics.suspension import SuspendedError, Ticks, finish
from experiments_app.lab.physics.world import TILE, UPRIGHT, Start, World, start_pose

SERVO_GAIN = 0.9  # rad/s for each radian from the target
SERVO_SPEED = 1.0  # rad/s
OUTPUT_MARGIN = 1e-5  # an oscillator's output stays this far inside 0..1
SHORTEST_PERIOD = 1e-6

RESTING_SPEED = 1e-4  # m/s
RESTING_TICKS = 2
LONGEST_SETTLING = 5.0  # seconds

TICKS_PER_CHECK = 8
# No walking robot comes near these: the best gaits make a tenth of that speed.
IMPOSSIBLE_SPEED = 1.0
IMPOSSIBLE_ANGLE = 2 * HINGE_RANGE

TrackedPoint = Literal["centre-of-mass", "core"]


@dataclass(frozen=True)
class Trial:
    """Where the tracked point went. A failed trial has no end."""

    seconds: float
    start: Floats
    end: Floats | None
    failure: str | None = None
    recording: Recording | None = None

    @property
    def speed(self) -> float | None:
        """Metres per second along the ground, in a straight line from start to end."""
        return None if self.end is None else math.dist(self.start[:2], self.end[:2]) / self.seconds


class Simulator:
    """A body built once, for any number of trials. No trial depends on an earlier one."""

    def __init__(
        self,
        engine: str,
        robot: Robot,
        world: World = World(),  # noqa: B008 (it is immutable)
        precision: Precision | None = None,
        tracked_point: TrackedPoint = "centre-of-mass",
    ) -> None:
        self._robot, self._world, self._tracked_point = robot, world, tracked_point
        self._precision = precision or ENGINES[engine].precision
        self._setup = engine, robot, world, self._precision, tracked_point
        self._engine = open_engine(engine, robot, world, self._precision)
        self._close = weakref.finalize(self, self._engine.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        if kind is not SuspendedError:  # that trial keeps its engine until it ends or is forgotten
            self._close()

    def run(
        self,
        controller: Controller,
        seconds: float,
        start: Start = Start(),  # noqa: B008
        record: bool = False,
        deadline: float = math.inf,
    ) -> Trial:
        """Try a controller, for the nearest whole number of ticks.

        A long trial raises `SuspendedError` at the deadline, which is on `time.monotonic()`.
        """
        checked = self._checked(controller)

        def identity() -> Hashable:
            return self._setup, *(part.tobytes() for part in checked), seconds, start, record

        return finish(identity, self._walk(checked, seconds, start, record), deadline)

    def _walk(
        self, controller: Controller, seconds: float, start: Start, record: bool
    ) -> Ticks[Trial]:
        engine, steps = self._engine, self._precision.steps_per_tick
        oscillators, sensor_weights, self_weights = controller
        ticks = max(1, round(seconds / TICK))
        wired = bool(sensor_weights.any())
        readings = np.zeros(len(self._robot.sensors))
        outputs, speeds = np.full(len(oscillators), 0.5), np.zeros(len(oscillators))

        engine.place(start_pose(self._robot, self._world, start))
        if not self._world.is_level:
            yield from self._settle()
        recorder = Recorder(engine, self._robot, self._precision) if record else None
        advance = (recorder or engine).advance
        first, last = self._position(), engine.centre_of_mass()
        for tick in range(1, ticks + 1):
            advance(speeds, steps)
            if tick % TICKS_PER_CHECK == 0 or tick == ticks:
                before, last = last, engine.centre_of_mass()
                if failure := self._failure(before, last):
                    return Trial(ticks * TICK, first, None, failure)
                if self._world.is_rough:
                    engine.move_ground(*np.round(last[:2] / TILE) * TILE)
            if wired:
                readings = engine.sensors()
            time = start.clock + tick * TICK
            _oscillate(oscillators, sensor_weights, self_weights, time, readings, outputs)
            _servo(outputs, engine.angles(), speeds)
            yield
        recording = recorder.recording() if recorder else None
        return Trial(ticks * TICK, first, self._position(), recording=recording)

    def _position(self) -> Floats:
        is_core = self._tracked_point == "core"
        return self._engine.core_pose()[:3] if is_core else self._engine.centre_of_mass()

    def _settle(self) -> Ticks[None]:
        """Let the robot come to rest, or its slide into the nearest dip would count as speed.

        A slope is tilted only afterwards, since a robot that lands on one may never stop sliding.
        """
        engine, hinges = self._engine, len(self._robot.hinges)
        at_rest, speeds = np.full(hinges, 0.5), np.zeros(hinges)
        engine.set_gravity(UPRIGHT)
        centre, resting_ticks = engine.centre_of_mass(), 0
        for _ in range(round(LONGEST_SETTLING / TICK)):
            engine.advance(speeds, self._precision.steps_per_tick)
            _servo(at_rest, engine.angles(), speeds)
            before, centre = centre, engine.centre_of_mass()
            is_resting = math.dist(before, centre) < RESTING_SPEED * TICK
            resting_ticks = resting_ticks + 1 if is_resting else 0
            if resting_ticks == RESTING_TICKS:
                break
            yield
        engine.set_gravity(self._world.gravity)

    def _checked(self, controller: Controller) -> Controller:
        """The kernels check no bounds."""
        hinges, sensors = len(self._robot.hinges), len(self._robot.sensors)
        if [part.shape for part in controller] != [(hinges, 3), (hinges, sensors), (hinges,)]:
            raise ValueError(f"The controller does not fit {hinges} hinges and {sensors} sensors.")
        return Controller(*(np.array(part, dtype=float, order="C") for part in controller))

    def _failure(self, before: Floats, after: Floats) -> str | None:
        """What went wrong while the centre of mass moved between two checks, if anything."""
        if self._engine.gave_up() or not math.isfinite(after.sum()):
            return "the simulation became unstable"
        if math.dist(before, after) > IMPOSSIBLE_SPEED * TICKS_PER_CHECK * TICK:
            return "the robot slid away" if self._world.slope else "the robot was thrown"
        if after[2] < -0.05:
            return "the robot fell through the ground"
        if np.abs(self._engine.angles()).max(initial=0) > IMPOSSIBLE_ANGLE:
            return "a hinge broke through its stop"
        return None


@kernel()
def _oscillate(
    oscillators: Floats,
    sensor_weights: Floats,
    self_weights: Floats,
    time: float,
    readings: Floats,
    outputs: Floats,
) -> None:
    """Replace each oscillator's previous output with its next."""
    for hinge in range(len(outputs)):
        period, phase, amplitude = oscillators[hinge]
        if abs(period) < SHORTEST_PERIOD:
            period = SHORTEST_PERIOD
        output = 0.5 + amplitude / 2 * math.sin(2 * math.pi * (time / period - phase))
        output += self_weights[hinge] * (outputs[hinge] - 0.5)
        for sensor in range(len(readings)):
            output += sensor_weights[hinge, sensor] * readings[sensor]
        outputs[hinge] = min(max(output, OUTPUT_MARGIN), 1 - OUTPUT_MARGIN)


@kernel()
def _servo(outputs: Floats, angles: Floats, speeds: Floats) -> None:
    """Command the speed that takes each hinge towards the angle that its output stands for."""
    for hinge in range(len(outputs)):
        target = (2 * outputs[hinge] - 1) * HINGE_RANGE
        speeds[hinge] = min(max(SERVO_GAIN * (target - angles[hinge]), -SERVO_SPEED), SERVO_SPEED)

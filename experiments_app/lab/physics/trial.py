"""The control loop: a policy's targets drive the servos, the same for every engine."""

import math
import weakref
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, Self

import numpy as np

from experiments_app.lab.core.errors import InputError
from experiments_app.lab.physics.commands import command
from experiments_app.lab.physics.engine import Precision, open_engine, usual_precision
from experiments_app.lab.physics.policy import Policy
from experiments_app.lab.physics.recording import Recorder, Recording
from experiments_app.lab.physics.robot import Floats, Robot
from experiments_app.lab.physics.suspension import SuspendedError, Ticks, finish
from experiments_app.lab.physics.world import TILE, Start, World, start_pose

RESTING_SPEED = 1e-4  # m/s
RESTING_TICKS = 2
LONGEST_SETTLING = 5.0  # seconds

CHECK_EVERY = 1.0  # seconds
# No walking robot comes near these: the best gaits make a third of that speed.
IMPOSSIBLE_SPEED = 1.0
IMPOSSIBLE_ANGLE = 2  # times a hinge's range

TrackedPoint = Literal["centre-of-mass", "core"]


@dataclass(frozen=True)
class Trial:
    """Where the tracked point went. A failed trial has no end."""

    seconds: float
    start: Floats
    end: Floats | None
    failure: str | None = None
    recording: Recording | None = None
    splits: tuple[float, ...] = ()  # its scores so far, whenever a referee judged it
    was_stopped: bool = False  # by the referee, so it is shorter than was asked

    @property
    def speed(self) -> float | None:
        """Metres per second along the ground, in a straight line from start to end."""
        return None if self.end is None else math.dist(self.start[:2], self.end[:2]) / self.seconds


class Referee(Hashable, Protocol):
    """Judges a trial on the way. Equal referees must judge alike."""

    @property
    def shares(self) -> Sequence[float]:
        """Of the trial, after each of which it is judged."""

    def judge(self, so_far: Trial) -> tuple[float, bool]:
        """Its score, and whether it goes on."""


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
        self._precision = precision or usual_precision(engine, robot.servo)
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
        controller: Policy,
        seconds: float,
        start: Start = Start(),  # noqa: B008
        record: bool = False,
        deadline: float = math.inf,
        referee: Referee | None = None,
    ) -> Trial:
        """Try a controller, for the nearest whole number of ticks.

        A long trial raises `SuspendedError` at the deadline, which is on `time.monotonic()`.
        """
        walk = self._walk(controller, seconds, start, record, referee)
        return finish((self._setup, controller, seconds, start, record, referee), walk, deadline)

    def _walk(
        self, policy: Policy, seconds: float, start: Start, record: bool, referee: Referee | None
    ) -> Ticks[Trial]:
        engine, servo, steps = self._engine, self._robot.servo, self._precision.steps_per_tick
        ticks, ticks_per_check = (
            max(1, round(seconds / servo.tick)),
            round(CHECK_EVERY / servo.tick),
        )
        drive, commands = policy.start(), np.zeros(len(self._robot.hinges))

        engine.place(start_pose(self._robot, self._world, start))
        if self._robot.settles or not self._world.is_level:
            yield from self._settle()
        recorder = Recorder(engine, self._robot, self._precision) if record else None
        advance = (recorder or engine).advance
        first, last = self._position(), engine.centre_of_mass()
        judged = {round(share * ticks) for share in referee.shares} - {ticks} if referee else ()
        splits: list[float] = []

        def until(tick: int, was_stopped: bool = False) -> Trial:
            recording = recorder.recording() if recorder else None
            end = self._position()
            return Trial(tick * servo.tick, first, end, None, recording, tuple(splits), was_stopped)

        for tick in range(1, ticks + 1):
            advance(commands, steps)
            if tick % ticks_per_check == 0 or tick == ticks:
                before, last = last, engine.centre_of_mass()
                if failure := self._failure(before, last):
                    return Trial(ticks * servo.tick, first, None, failure)
                if self._world.is_rough:
                    engine.move_ground(*np.round(last[:2] / TILE) * TILE)
            if referee and tick in judged:
                score, goes_on = referee.judge(until(tick))
                splits.append(score)
                if not goes_on:
                    return until(tick, was_stopped=True)
            targets = np.asarray(drive(start.clock + tick * servo.tick, engine), dtype=float)
            if targets.shape != commands.shape:  # the servo's kernel checks no bounds
                raise InputError(f"the controller does not fit {len(commands)} hinges")
            command(servo, targets, engine, commands)
            yield
        return until(ticks)

    def _position(self) -> Floats:
        is_core = self._tracked_point == "core"
        return self._engine.core_pose()[:3] if is_core else self._engine.centre_of_mass()

    def _settle(self) -> Ticks[None]:
        """Let the robot come to rest, or toppling or sliding into a dip would count as speed.

        A slope is tilted only afterwards, since a robot that lands on one may never stop sliding.
        """
        engine, servo, hinges = self._engine, self._robot.servo, len(self._robot.hinges)
        at_rest, commands = np.zeros(hinges), np.zeros(hinges)
        engine.set_gravity((0.0, 0.0, -self._world.g))
        centre, resting_ticks = engine.centre_of_mass(), 0
        for _ in range(round(LONGEST_SETTLING / servo.tick)):
            engine.advance(commands, self._precision.steps_per_tick)
            command(servo, at_rest, engine, commands)
            before, centre = centre, engine.centre_of_mass()
            is_resting = math.dist(before, centre) < RESTING_SPEED * servo.tick
            resting_ticks = resting_ticks + 1 if is_resting else 0
            if resting_ticks == RESTING_TICKS:
                break
            yield
        engine.set_gravity(self._world.gravity)

    def _failure(self, before: Floats, after: Floats) -> str | None:
        """What went wrong while the centre of mass moved between two checks, if anything."""
        if self._engine.gave_up() or not math.isfinite(after.sum()):
            return "the simulation became unstable"
        if math.dist(before, after) > IMPOSSIBLE_SPEED * CHECK_EVERY:
            return "the robot slid away" if self._world.slope else "the robot was thrown"
        if after[2] < -0.05:
            return "the robot fell through the ground"
        if (
            np.abs(self._engine.angles()).max(initial=0)
            > IMPOSSIBLE_ANGLE * self._robot.servo.range
        ):
            return "a hinge broke through its stop"
        return None

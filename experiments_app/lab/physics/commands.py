"""What a servo commands its motor at each tick, given the hinge's target."""

from experiments_app.lab.compiled import kernel
from experiments_app.lab.physics.policy import Senses
from experiments_app.lab.physics.servo import Floats, Servo, SpeedServo


def command(servo: Servo, targets: Floats, senses: Senses, commands: Floats) -> None:
    """Fill in `commands`: speeds or angles, by the kind of servo."""
    if isinstance(servo, SpeedServo):
        _approach(servo.range, servo.gain, servo.top_speed, targets, senses.angles(), commands)
    else:
        _within_stops(servo.range, targets, commands)


@kernel()
def _approach(
    reach: float, gain: float, top_speed: float, targets: Floats, angles: Floats, speeds: Floats
) -> None:
    for hinge in range(len(targets)):
        target = min(max(targets[hinge], -reach), reach)
        speeds[hinge] = min(max(gain * (target - angles[hinge]), -top_speed), top_speed)


@kernel()
def _within_stops(reach: float, targets: Floats, commands: Floats) -> None:
    for hinge in range(len(targets)):
        commands[hinge] = min(max(targets[hinge], -reach), reach)

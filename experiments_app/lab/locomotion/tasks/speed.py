"""Speed in any direction, and forward."""

from .task import CM_PER_M, Task, Walk

# The forward task is the fitness of the authors' evolution-only runs.
BACKWARD_SHARE = 0.1
MOTIONLESS_FITNESS = -10.0


class AnyDirection(Task):
    title = "Any direction"
    needs_recording = False
    is_a_rate = True
    is_plain_speed = True

    def score(self, walk: Walk) -> float:
        return walk.speed

    def goal(self, point: str) -> str:
        return f"the speed of {point} in any direction"


class Forward(Task):
    title = "Forward only"
    needs_recording = False
    is_a_rate = True

    def score(self, walk: Walk) -> float:
        velocity = CM_PER_M * float(walk.end[1] - walk.start[1]) / walk.seconds
        return max(velocity, BACKWARD_SHARE * velocity) or MOTIONLESS_FITNESS

    def goal(self, point: str) -> str:
        return f"the forward velocity of {point}, a tenth of it if negative"

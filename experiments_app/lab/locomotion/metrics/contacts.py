"""How much of a body is on the ground, which tells crawling from walking on legs."""

from ..tasks.task import Walk
from .metric import RobotMetric


class Contacts(RobotMetric):
    title = "Ground contacts"
    help = "It is the mean share of the modules that touch the ground."
    usual_range = (0.0, 0.5)

    def measure(self, walk: Walk) -> float:
        # The first frame may come before any step, and so before any contact.
        return float(walk.recording.contacts[1:].mean())

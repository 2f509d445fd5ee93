from my_parts.bayes import Bayes
from my_parts.bounce import Bounce
from my_parts.niches import Niches

from experiments_app.lab import contracts


class TestBayes(contracts.LearnerContract):
    part = Bayes()


class TestNiches(contracts.SelectionContract):
    part = Niches(niche_width=2)


class TestBounce(contracts.RobotMetricContract):
    part = Bounce()

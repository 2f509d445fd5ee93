from experiments_app.lab.parts import RobotMetric


class Bounce(RobotMetric):
    title = "Bounce"
    unit = "cm"
    help = "The standard deviation of the core's height."

    def measure(self, walk):
        return 100 * walk.recording.positions[:, 2].std()

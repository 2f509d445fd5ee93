from experiments_app.lab.parts import RobotMetric


class Bounce(RobotMetric):
    title = "Bounce"
    unit = "cm"
    help = "The standard deviation of the core's height."
    usual_range = (0, 2)  # for the axis of a map

    def measure(self, walk):
        return 100 * walk.recording.positions[:, 2].std()

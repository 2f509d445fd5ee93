"""A whole study as a user's package would bring it: Python alone, with no script or template."""

import random

from experiments_app.lab.core.errors import InputError
from experiments_app.lab.core.records import (
    Download,
    Individual,
    Job,
    Metric,
    Outcome,
    Preset,
    Sample,
    Step,
)
from experiments_app.lab.core.settings import Settings, setting
from experiments_app.lab.core.study import Study

HEIGHT, WOBBLE = Metric("height", "Height", "cm"), Metric("wobble", "Wobble")


class TowerSettings(Settings):
    generations: int = setting(3, "Generations", "A block each.", group="Tower", main=True, ge=1)
    wobbles: bool = setting(False, "Wobbles", "Whether to measure that too.", group="Tower")
    faulty: str = setting("", "Faulty", "The method that raises.", group="Tower")


def _fail_if_asked(settings, method):
    if settings.faulty == method:
        raise ZeroDivisionError("the tower fell")


class Towers(Study[TowerSettings]):
    name = "towers"
    title = "Toy towers"
    summary = "Each generation puts a block on the last tower."
    version = 1
    settings_model = TowerSettings
    metrics = robot_metrics = (HEIGHT,)
    presets = (Preset("tower", "A tower", "Three blocks.", {"study": "towers"}, quick=True),)

    def metrics_of(self, conditions):
        return (HEIGHT, WOBBLE) if any(each.wobbles for each in conditions) else (HEIGHT,)

    robot_metrics_of = metrics_of

    def start(self, settings, seed, founder):
        return {"settings": settings.model_dump(), "seed": seed, "blocks": []}

    def jobs(self, state):
        built = len(state["blocks"])
        is_done = built >= state["settings"]["generations"]
        return [] if is_done else [Job({"seed": state["seed"] + built})]

    def work(self, payload, deadline):
        return Outcome({"block": 1 + random.Random(payload["seed"]).random()})

    def absorb(self, state, results):
        blocks = [*state["blocks"], results[0]["block"]]
        count, number = len(blocks), len(blocks) - 1
        metrics = {"height": sum(blocks)}
        if state["settings"]["wobbles"]:
            metrics["wobble"] = max(blocks) - min(blocks)
        parents = [number - 1] if number else []
        return Step(
            state | {"blocks": blocks},
            count / state["settings"]["generations"],
            *(count, count, count, count),
            champion=number,
            samples=[Sample(number, count, count, number, metrics)],
            individuals=[
                Individual(number, number, {"blocks": blocks}, sum(blocks), metrics, parents)
            ],
        )

    def read_state(self, state):
        return TowerSettings.stored(state["settings"]), state["seed"]

    def check_robot(self, settings, robot):
        assert robot.genome["blocks"]

    def estimate(self, settings):
        return settings.generations / 1000

    def headline(self, settings):
        return "height", "height"

    def methods(self, settings):
        _fail_if_asked(settings, "methods")
        return "Blocks were stacked."

    def describe(self, settings, robot):
        _fail_if_asked(settings, "describe")
        blocks = [{"floor": i, "height": each} for i, each in enumerate(robot.genome["blocks"])]
        return {"motto": "<b>Ever upward</b>", "blocks": blocks, "site": {"corner": [0, 0.5]}}

    def picture(self, settings, robot):
        _fail_if_asked(settings, "picture")
        blocks = "".join(
            f'<rect x="{-width / 2}" y="{-floor - 1}" width="{width}" height=".9" fill="#4b8fe2"/>'
            for floor, width in enumerate(robot.genome["blocks"])
        )
        floors = len(robot.genome["blocks"])
        return f'<svg class="tower" viewBox="-1 {-floors} 2 {floors}">{blocks}</svg>'

    def question(self, settings, seed, robot, kind, options):
        raise InputError("A tower answers no questions.")

    def downloads(self, settings, robot):
        return [Download(".txt", "Blocks")]

    def write(self, settings, robot, suffix):
        return " ".join(map(str, robot.genome["blocks"]))

    def evaluate(self, text, suffix, overrides, trial):
        raise InputError("A tower is read from no file.")


STUDY = Towers()

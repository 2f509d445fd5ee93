"""The grasping study of Bongard et al. (2015), behind the study protocol."""

import json
import math
import time
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from ..core.errors import InputError
from ..core.records import Download, Individual, Job, Json, Metric, Outcome, Sample, Step
from ..core.showing import WHAT_IF, Replayed
from ..core.study import REPLAY, SCORE, Study
from . import attempts, picture, report
from .genome import read_genome
from .paper import PAPER
from .presets import PRESETS
from .run import Run, first_state
from .settings import GraspingSettings
from .what_if import WhatIf

SECONDS_PER_ROBOT = 5e-8  # measured by benchmarks/grasping.py


class Grasping(Study[GraspingSettings]):
    name = "grasping"
    title = "Grippers"
    summary = (
        "A flat arm with two fingers evolves to grasp discs, large or small, left or right. Does "
        "evolving its body, or rewarding the reuse of poses, give better and more modular robots?"
    )
    version = 1
    paper = PAPER
    settings_model = GraspingSettings
    metrics = (
        *report.SCORES,
        Metric("front_size", "Front size", "robots", "A full front leaves no room for children."),
    )
    robot_metrics = (
        *report.SCORES,
        Metric("age", "Age", "generations", "Since its line began as a random newcomer."),
    )
    presets = PRESETS
    logarithmic_generations = True
    runs_in_parallel = False
    keeps_every_robot = False
    file_suffixes = (".json",)
    robot_changes = tuple(WhatIf.model_fields)

    def start(self, settings: GraspingSettings, seed: int, founder: Individual | None) -> Json:
        if not settings.body_from:
            return first_state(settings, seed, list(settings.lengths))
        if founder is None:
            raise InputError(f"there is no champion of “{settings.body_from}” to take a body from")
        return first_state(settings, seed, founder.genome["lengths"])

    def jobs(self, state: Json) -> Sequence[Job]:
        finished = state["progress"]["generations"] >= state["settings"]["generations"]
        return [] if finished else [Job({"state": state})]

    def work(self, payload: Json, deadline: float) -> Outcome:
        if "state" not in payload:
            rules = GraspingSettings.model_validate(payload["settings"]).kernel_rules
            genome = payload["genome"]
            return Outcome({"genome": genome, "description": report.describe(genome, rules)})
        run = Run(payload["state"])
        started = time.process_time()
        run.evolve(deadline)
        evolving = time.process_time() - started
        return Outcome(run.result(), trial_seconds=evolving)

    def absorb(self, state: Json, results: Sequence[Json]) -> Step:
        (result,) = results
        reached = result["state"]
        progress = reached["progress"]
        return Step(
            # The run may have been extended while its job was out.
            state=self.extend(reached, state["settings"]["generations"]),
            progress=progress["generations"] / state["settings"]["generations"],
            generations=progress["generations"],
            robots=progress["robots"],
            trials=progress["robots"],
            simulations=progress["simulations"],
            champion=reached["champion"],
            samples=[Sample(**sample) for sample in result["samples"]],
            individuals=[Individual(**robot) for robot in result["champions"]],
            front=[Individual(**robot) for robot in result["front"]],
        )

    def estimate(self, settings: GraspingSettings) -> float:
        return settings.generations * settings.population * SECONDS_PER_ROBOT

    def headline(self, settings: GraspingSettings) -> tuple[str, str]:
        counts = settings.controller == "network" and settings.rules == "published"
        key = "environments_passed" if counts else "grasping"
        return key, key

    def scale(self, settings: GraspingSettings, metric: str) -> str:
        if metric == SCORE and settings.objective != "grasping":
            return "grasping × modularity"
        if metric not in (SCORE, "grasping"):
            return ""
        if settings.controller == "simple":
            return "the mean over four objects (0 to 1)"
        return "the sum over environments (0 to 60)"

    def front_axes(self, settings: GraspingSettings) -> Sequence[str]:
        score = "grasping" if settings.objective == "grasping" else report.PRODUCT
        third = () if settings.third_objective == "none" else (settings.third_objective,)
        return ("age", score, *third)

    def methods(self, settings: GraspingSettings) -> str:
        controller = {
            "network": "a 14-neuron boolean network and tried in up to 60 environments",
            "simple": "a table of four poses and tried on four objects",
        }[settings.controller]
        if settings.body_from:
            body = f"fixed to those of the matching replicate's champion in “{settings.body_from}”"
        elif settings.lengths:
            body = "fixed at " + ", ".join(f"{length:g}" for length in settings.lengths)
        else:
            body = "evolved with the controller"
        labels = {metric.key: metric.label.lower() for metric in self.robot_metrics}
        objectives = " and ".join(labels[key] for key in self.front_axes(settings)[1:])
        thinning = f", with the front thinned to {settings.front_limit}"
        source = "released program" if settings.rules == "published" else "text"
        return (
            f"Planar seven-segment grippers were controlled by {controller}. Segment lengths were "
            f"{body}. A population of {settings.population:,} evolved for "
            f"{settings.generations:,} generations by age-fitness Pareto optimisation, minimising "
            f"age and maximising {objectives}"
            f"{thinning if settings.third_objective == 'modularity' else ''}. Scoring and mutation "
            f"followed the {source} of Bongard et al. (2015)."
        )

    def warm_up(self) -> None:
        settings = GraspingSettings(generations=1)
        result = self.work({"state": self.start(settings, 0, None)}, math.inf).data
        Run(result["state"])
        report.describe(result["front"][0]["genome"], settings.kernel_rules)

    def read_state(self, state: Json) -> tuple[GraspingSettings, int]:
        # The kernels trust these sizes and genomes, and check no bounds.
        settings, front = GraspingSettings.model_validate(state["settings"]), state["front"]
        if not state["progress"]["size"] == len(front) <= settings.population:
            raise InputError("its front has the wrong size")
        for survivor in front:
            _check_genome(settings, survivor["genome"])
        return Run(state).settings, state["seed"]

    def check_robot(self, settings: GraspingSettings, robot: Individual) -> None:
        _check_genome(settings, robot.genome)

    def describe(self, settings: GraspingSettings, robot: Individual) -> Json:
        return report.describe(robot.genome, settings.kernel_rules)

    def picture(self, settings: GraspingSettings, robot: Individual) -> str:
        return picture.draw(robot.genome, settings.kernel_rules)

    def question(
        self, settings: GraspingSettings, seed: int, robot: Individual, kind: str, options: Json
    ) -> Job:
        if kind not in (REPLAY, WHAT_IF):
            raise InputError(f"a gripper answers {REPLAY} and {WHAT_IF}, not “{kind[:40]}”")
        if kind == REPLAY and options:
            raise InputError("a gripper's replay takes no options")
        genome = robot.genome if kind == REPLAY else WhatIf.parse(options).apply(robot.genome)
        return Job({"settings": settings.model_dump(mode="json"), "genome": genome})

    def trial_keys(self, settings: GraspingSettings) -> Collection[str]:
        return ("rules",)

    def read_replay(self, answer: Json) -> Replayed:
        return attempts.read_replay(answer)

    def downloads(self, settings: GraspingSettings, robot: Individual) -> Sequence[Download]:
        return (Download(".json", "Genome (JSON)"), Download(".svg", "Picture (SVG)"))

    def write(self, settings: GraspingSettings, robot: Individual, suffix: str) -> str:
        if suffix == ".json":
            return json.dumps(robot.genome) + "\n"
        if suffix == ".svg":
            return self.picture(settings, robot)
        raise InputError("a gripper downloads as .json or .svg")

    def evaluate(self, text: str, suffix: str, overrides: Mapping[str, Any], trial: bool) -> Json:
        genome = read_genome(text)
        settings = GraspingSettings.parse({**overrides, "controller": genome["controller"]})
        return report.summarise(genome, settings.kernel_rules)

    def sequels(self, settings: GraspingSettings, robot: Individual) -> Mapping[str, Json]:
        body = {"lengths": robot.genome["lengths"], "body_from": "", "controller": "network"}
        return {"Evolve a network for this body": body}


def _check_genome(settings: GraspingSettings, genome: Json) -> None:
    if read_genome(json.dumps(genome)) != genome or genome["controller"] != settings.controller:
        raise InputError("genome: not one of this condition's")


STUDY = Grasping()

"""Transfer tests of walkers. Each trial is a replay or a what-if, less its recording."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ...core.errors import InputError
from ...core.records import Individual, Job, Json, Metrics
from ...core.transferring import Offer, Scenario, Transferring
from ...physics.engine import ENGINES, installed_engines
from ..design import Design
from ..evolution.costs import trial_cost
from ..settings import LocomotionSettings
from .scenarios import OF_TERRAIN, homes, scenarios

SECONDS_TO_BUILD = 0.01  # the robot and its world, anew for each trial


class WalkerTransfer(Transferring[LocomotionSettings]):
    metrics = ("speed", "fitness")

    def offers(self, conditions: Sequence[LocomotionSettings]) -> Sequence[Offer]:
        def is_new(key: str, value: str) -> bool:
            return any(getattr(each, key) != value for each in conditions)

        terrains = {name: name.capitalize() for name in OF_TERRAIN}
        engines = {e: ENGINES[e].label for e in installed_engines() if is_new("engine", e)}
        longer = min(4 * conditions[0].trial_seconds, 600)
        offers = [
            Offer(
                "terrain",
                "Terrains",
                "With the tilts and bumps that conditions evolved on, or else the usual ones.",
                terrains,
                ticked=[name for name in terrains if is_new("terrain", name)],
            ),
            Offer("tilt_degrees", "Other tilts (°)", "Negative is downhill.", example="10 15"),
            Offer("bump_height", "Other bumps (cm)", "From lowest to highest.", example="1 4"),
            Offer(
                "terrain_seed",
                "Terrain seeds",
                "Other rough grounds, averaged in one column.",
                example="1 2 3",
            ),
            Offer("friction", "Frictions", "On each one's own ground.", example="0.3 0.6"),
            Offer("trial_seconds", "Trial lengths (s)", "Does it last?", example=f"{longer:g}"),
            Offer("engine", "Physics engine", "A gait may live off one engine's flaws.", engines),
            Offer(
                "damage",
                "Damage",
                "A trial for each hinge, averaged in one column.",
                {"true": "Freeze each hinge in turn"},
            ),
        ]
        return [offer for offer in offers if offer.choices != {}]

    def scenarios(
        self, conditions: Sequence[LocomotionSettings], asked: Mapping[str, Any]
    ) -> Sequence[Scenario]:
        return scenarios(conditions, asked)

    def homes(self, conditions: Sequence[LocomotionSettings]) -> Sequence[str]:
        return homes(conditions)

    def unavailable(self, settings: LocomotionSettings) -> str:
        design = Design(settings)
        try:
            settings.require_installed()
            _ = design.encoding, design.task
        except InputError as error:
            return str(error)
        return ""

    def packages(self, changes: Json) -> Sequence[str]:
        return [
            each.distribution for name, each in ENGINES.items() if name == changes.get("engine")
        ]

    def caveat(self, settings: LocomotionSettings, changes: Json, metric: str) -> str:
        if changes.get("tilt_degrees") and (metric == "speed" or settings.task == "any"):
            return "On a slope, speed in any direction includes rolling downhill: see the replays."
        if metric == "fitness" and "trial_seconds" in changes:
            with suppress(InputError):
                if Design(settings).selects_for_a_rate:
                    return ""
            return "This fitness is not a rate, so it may change with the trial's length alone."
        return ""

    def damages(self, settings: LocomotionSettings, robot: Individual) -> Mapping[str, Json]:
        hinges = Design(settings).newborn(robot.genome).hinges
        return {f"hinge {module}": {"freeze": module} for module in hinges}

    def estimate(self, settings: LocomotionSettings, robot: Metrics) -> tuple[float, int]:
        hinges = int(robot.get("hinge_count") or 0)
        return SECONDS_TO_BUILD + trial_cost(settings, hinges), hinges

    def unrecorded(self, question: Job) -> Job:
        return Job(question.payload | {"is_recorded": False})

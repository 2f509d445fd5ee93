"""The starter gait, which lets any body move before it has learned anything."""

from collections.abc import Collection
from dataclasses import replace

from ..body.modules import Place, indices, places
from ..body.oscillator import Oscillator, as_parameters
from ..body.phenotype import Connection, Phenotype
from ..controllers.controller import Controller

STARTER_CONTROLLER = "sine"
PERIODS = {"robogen": 3.0, "revolve2": 2.0}  # seconds
AMPLITUDES = {"robogen": 3.0, "revolve2": 1.0}
WAVE = 1 / 16  # cycles from one cell to the next
WHOLE_CYCLES = 5  # they bring a phase into the range that genes are drawn from
REFLEX = 0.25  # the weight from a sensor to the hinge that carries it


def starter_values(controller: Controller, walker: Phenotype) -> tuple[float, ...]:
    if not controller.has_revolve_brain:
        # A hinge's own values are lively, and those between hinges neutral.
        return tuple(
            low + (high - low) * (0.9 if len(hinges) == 1 else 0.5)
            for _, low, high, hinges in controller.parameters(walker.body)
        )
    placed, kit = places(walker.body), walker.kit.name
    phases = (WHOLE_CYCLES + _phase(placed[hinge]) % 1 for hinge in walker.hinges)
    return as_parameters(Oscillator(PERIODS[kit], phase, AMPLITUDES[kit]) for phase in phases)


def _phase(hinge: Place) -> float:
    """Legs at the sides row in turn, and a wave runs along the body from front to back."""
    (x, y, _), _, _, up = hinge
    ahead, lifts = up[1], up[2]  # a hinge bends along its own `up`
    phase = 0.5 * (x < 0) - WAVE * y + 0.5 * (sum(up) < 0)
    return phase + (0 if lifts else 0.25 if ahead else 0.5)


def wired(walker: Phenotype, sensors: Collection[int] | None = None) -> Phenotype:
    """With these sensors, or all, connected to the nearest hinge on their way to the core."""
    body, reflexes = walker.body, []
    for sensor in indices(body, "sensor") if sensors is None else sensors:
        carrier = sensor
        while carrier and body[carrier].type != "hinge":
            carrier = body[carrier].parent
        reflexes += [Connection(sensor, carrier, REFLEX)] if carrier else []
    return replace(walker, connections=tuple(sorted([*walker.connections, *reflexes])))

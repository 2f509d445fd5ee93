"""Each kit's named bodies. Our own three come with a simple gait to start from."""

import json
from collections.abc import Mapping
from pathlib import Path

from .body.kits import REVOLVE2
from .body.modules import BACK, FRONT, LEFT, RIGHT, Module
from .body.oscillator import Oscillator, as_parameters
from .body.phenotype import Phenotype
from .controllers.sine import Oscillators
from .formats.walker_file import body_from_json

PERIOD = 3.0
AMPLITUDE = 3.0


class Classic(Phenotype):
    def controller(self, feedback: bool) -> Oscillators:
        """Its gait, for a simulator."""
        return Oscillators.of(self, feedback)


class _Sketch:
    """Each method adds to the module `on`, and returns the outermost module that it added."""

    def __init__(self) -> None:
        self.modules = [Module("core")]
        self.oscillators: list[Oscillator] = []

    def segment(self, on: int, slot: int, phase: float, *, sideways: bool) -> int:
        """A hinge with an upright brick on it. Whole cycles bring the phase into range."""
        roll = 90 * sideways
        self.modules.append(Module("hinge", on, slot, roll))
        self.modules.append(Module("brick", len(self.modules) - 1, FRONT, -roll % 360))
        self.oscillators.append(Oscillator(PERIOD, 5 + phase % 1, AMPLITUDE))
        return len(self.modules) - 1

    def finished(self) -> Classic:
        return Classic(tuple(self.modules), as_parameters(self.oscillators))


def _spider() -> Classic:
    """Four legs, each with a hip that swings and a knee that lifts."""
    sketch = _Sketch()
    legs = ((FRONT, 0.25, 0.0), (RIGHT, 0.0, 0.25), (BACK, 0.75, 0.5), (LEFT, 0.5, 0.25))
    for slot, hip, knee in legs:
        thigh = sketch.segment(0, slot, hip, sideways=True)
        sketch.segment(thigh, FRONT, knee, sideways=False)
    return sketch.finished()


def _gecko() -> Classic:
    """A spine that bends sideways in two places, between two pairs of legs that lift."""
    sketch = _Sketch()
    waist = sketch.segment(0, BACK, 0.25, sideways=True)
    hips = sketch.segment(waist, FRONT, 0.25, sideways=True)
    for on, slot, phase in ((0, RIGHT, 0.0), (0, LEFT, 0.5), (hips, RIGHT, 0.0), (hips, LEFT, 0.5)):
        sketch.segment(on, slot, phase, sideways=False)
    return sketch.finished()


def _snake() -> Classic:
    """A tail of eight segments that lift and swing in turn, with a wave running down it."""
    sketch = _Sketch()
    end = 0
    for i in range(8):
        end = sketch.segment(end, FRONT if end else BACK, i / 8, sideways=i % 2 == 1)
    return sketch.finished()


CLASSICS = {"spider": _spider(), "gecko": _gecko(), "snake": _snake()}

# The v1 bodies of Revolve2 1.2.4 (ci-group/revolve2), by the Computational Intelligence Group of
# the Vrije Universiteit Amsterdam.
_OF_REVOLVE2 = json.loads(Path(__file__).with_name("revolve2_bodies.json").read_bytes())

NAMED_BODIES: dict[str, Mapping[str, Phenotype]] = {
    "robogen": CLASSICS,
    "revolve2": {
        name: Phenotype(body_from_json(rows), kit=REVOLVE2) for name, rows in _OF_REVOLVE2.items()
    },
}

"""One CPPN grows the body and another gives the brain, as in Revolve2."""

import json
from collections.abc import Mapping
from typing import Annotated, NamedTuple

from numpy.random import Generator
from pydantic import AfterValidator, TypeAdapter, ValidationError

from ....core.errors import InputError
from ....core.records import Download, Json
from ....core.settings import setting
from ....core.text_files import file_text, read_json
from ...body.modules import Body, indices, places
from ...body.phenotype import Phenotype
from ...controllers.controller import Controller
from ..grid import GridEncoding
from . import brain, growth, neat, showing
from .network import Network

CPPNS = Download(".cppn", "CPPNs (JSON)")
# Of the modules that a body may have, in a run's first generation and in late ones.
FIRST_HINGE_SHARE, LAST_HINGE_SHARE = 0.42, 0.7


class Networks(NamedTuple):
    body: Network
    brain: Network


_KEYS = ("body_cppn", "brain_cppn")
_NETWORKS = TypeAdapter(dict[str, Network])


def _read(stored: object) -> Networks:
    if not (isinstance(stored, dict) and stored.keys() == {*_KEYS}):
        raise InputError(
            f"should hold {' and '.join(_KEYS)}, as a robot's {CPPNS.suffix} file does"
        )
    try:
        found = _NETWORKS.validate_python(stored)
    except ValidationError as error:
        detail = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, detail['loc']))}: {detail['msg']}") from None
    networks = Networks(*(found[key] for key in _KEYS))
    sizes = networks.body.inputs, networks.body.outputs, networks.brain.inputs
    if sizes != (len(growth.INPUTS), len(growth.OUTPUTS), len(brain.INPUTS)):
        raise InputError("body_cppn should have 5 inputs and 5 outputs, and brain_cppn 7 inputs")
    for key, network in found.items():
        if flaw := network.flaw():
            raise InputError(f"{key} {flaw}")
    return networks


def _read_file(text: str) -> Networks:
    return _read(read_json(text, "a pair of CPPNs"))


def _networks_or_nothing(text: str) -> str:
    if text := file_text(text):
        _read_file(text)
    return text


class Cppn(GridEncoding):
    title = "CPPN"
    mutates_whole_brain = True

    cppn_offset: int = setting(
        0,
        "CPPN offset",
        "Added to each coordinate that the body's CPPN is given. Revolve2 adds 11, which "
        "saturates the network, so that fewer different bodies grow.",
        ge=-100,
        le=100,
    )
    cppn_file: Annotated[str, AfterValidator(_networks_or_nothing)] = setting(
        "",
        "Starting CPPNs",
        "A robot's download (.cppn). Generation 0 is then this robot and mutants of it.",
        widget="file",
    )

    def random(self, rng: Generator) -> Networks:
        outputs = brain.output_count(self._setup.controller)
        return Networks(
            neat.new(len(growth.INPUTS), len(growth.OUTPUTS), "tanh", rng),
            neat.new(len(brain.INPUTS), outputs, "sin", rng),
        )

    def founder(self, number: int, rng: Generator) -> Networks:
        if not self.cppn_file:
            return self.random(rng)
        return self.offspring([_read_file(self.cppn_file)], number > 0, rng)

    def crossover(self, first: Networks, second: Networks, rng: Generator) -> Networks:
        return Networks(*(neat.crossover(*pair, rng) for pair in zip(first, second, strict=True)))

    def mutate(self, genome: Networks, rng: Generator) -> Networks:
        return Networks(*(neat.mutate(network, rng) for network in genome))

    def develop(self, genome: Networks) -> Phenotype:
        """A hinge's id is its cell, which is all that the brain's CPPN knows of it."""
        body, _ = self._grow(genome)
        placed, values = places(body), brain.values(genome.brain, self._queries(genome, body))
        ids = (placed[hinge].cell for hinge in indices(body, "hinge"))
        return Phenotype(body, tuple(values), hinge_ids=tuple(ids), kit=self._setup.kit)

    def grows_brain_for(self, controller: Controller) -> bool:
        return True

    def to_json(self, genome: Networks) -> Json:
        return _NETWORKS.dump_python(dict(zip(_KEYS, genome, strict=True)), mode="json")

    def from_json(self, stored: Json) -> Networks:
        return _read(stored)

    def describe(self, genome: Networks) -> Json:
        body, decisions = self._grow(genome)
        return {
            "cppns": {
                "body": showing.of_body(genome.body, decisions),
                "brain": showing.of_brain(genome.brain, body, self._queries(genome, body)),
            }
        }

    def differences(self, parent: Networks, child: Networks) -> list[str]:
        changes = zip(Networks._fields, map(showing.change, parent, child), strict=True)
        return [f"{name} CPPN: {change}" for name, change in changes if change]

    def files(self, genome: Networks) -> Mapping[Download, str]:
        return {CPPNS: json.dumps(self.to_json(genome)) + "\n"}

    def settings_to_continue(self, genome: Networks) -> Json:
        return {"cppn_file": self.files(genome)[CPPNS]}

    def given_robots(self) -> Mapping[str, Phenotype]:
        text = self.cppn_file
        return {"cppn_file": self.develop(_read_file(text))} if text else {}

    def _usual_hinges(self) -> tuple[int, int]:
        most = self.max_modules - 1
        return round(FIRST_HINGE_SHARE * most), round(LAST_HINGE_SHARE * most)

    def methods(self) -> str:
        offset = f", with coordinates offset by {self.cppn_offset}" if self.cppn_offset else ""
        origin = "a given pair and its mutants" if self.cppn_file else "random ones"
        return (
            f"{self.bodies_in_words()} grew from a CPPN as in Revolve2{offset}, and a second CPPN "
            "gave the controller's parameters from the hinges' cells. The networks evolved by "
            f"NEAT's operators without species, starting from {origin}."
        )

    def _grow(self, genome: Networks) -> tuple[Body, list[growth.Decision]]:
        return growth.grow(genome.body, self.max_modules, self.cppn_offset, self.is_flat)

    def _queries(self, genome: Networks, body: Body) -> list[brain.Query]:
        return brain.queries(self._setup.controller, body, genome.brain.outputs)

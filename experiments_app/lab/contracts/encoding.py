"""What the lab relies on in an encoding."""

from collections.abc import Hashable, Iterator
from statistics import fmean
from typing import NamedTuple

from numpy.random import default_rng

from ..core.records import Json
from ..locomotion.body.phenotype import Phenotype
from ..locomotion.controllers.controller import CONTROLLERS
from ..locomotion.encodings.brain_genes import BRAIN
from ..locomotion.encodings.encoding import ENCODINGS, Encoding, Genome, Setup, grown
from .part import PartContract
from .purity import stored

FOUNDERS, CHILDREN = 12, 120
# An indirect encoding may now and then grow the same limb from other genes.
LEAST_SHARE_OF_IDS_KEPT = 0.9


class Birth(NamedTuple):
    parents: list[Genome]
    genome: Genome


class EncodingContract(PartContract[Encoding]):
    registry = ENCODINGS

    def exercise(self, part: Encoding, seed: int) -> list[tuple[Json, Phenotype]]:
        return [(part.to_json(genome), grown(part, genome)) for _, genome in _births(part, seed)]

    def test_it_grows_sound_bodies_within_any_cap(self) -> None:
        for cap in (2, 5, self.part.max_modules):
            self.exercise(self.fresh(max_modules=cap), seed=cap)

    def test_a_stored_genome_grows_the_same_robot(self) -> None:
        encoding = self.fresh()
        for _, genome in _births(encoding):
            kept = stored(encoding.to_json(genome))
            assert BRAIN not in kept, f"the key “{BRAIN}” is the lab's own"
            back = encoding.from_json(kept)
            assert encoding.develop(back) == encoding.develop(genome), "storage changes the robot"

    def test_it_leaves_genomes_alone(self) -> None:
        encoding, rng = self.fresh(), default_rng(1)
        for _ in range(FOUNDERS):
            parents = [encoding.random(rng), encoding.random(rng)]
            before = [stored(encoding.to_json(each)) for each in parents]
            for given in (parents, parents[:1]):
                encoding.develop(encoding.offspring(given, True, rng))
            encoding.develop(parents[0])
            assert [encoding.to_json(each) for each in parents] == before, "it changed a parent"

    def test_mutation_changes_genomes(self) -> None:
        encoding = self.fresh()
        pairs = [(parents[0], child) for parents, child in _births(encoding) if len(parents) == 1]
        changed = [encoding.to_json(parent) != encoding.to_json(child) for parent, child in pairs]
        assert any(changed), "no mutation changed anything"

    def test_hinges_keep_their_ids_while_other_limbs_change(self) -> None:
        """Or brains, inborn and learned, would pass to the wrong hinges."""
        encoding, kept = self.fresh(), []
        for parents, child in _births(encoding):
            if len(parents) == 1:
                before, after = (_limbs(encoding.develop(each)) for each in (parents[0], child))
                if before.keys() != after.keys():
                    same = before.keys() & after.keys()
                    kept += [before[limb] == after[limb] for limb in same if before[limb]]
        share = fmean(kept or [1])
        assert share >= LEAST_SHARE_OF_IDS_KEPT, f"only {share:.0%} of unchanged limbs kept theirs"

    def test_a_brain_that_it_grows_fits_the_controller(self) -> None:
        for setup in map(Setup.of, CONTROLLERS.working()):
            encoding, controller = self.fresh(), setup.controller
            encoding.fit_to(setup)
            if not encoding.grows_brain_for(controller):
                continue
            for _, walker in self.exercise(encoding, seed=1):
                wanted = len(controller.parameters(walker.body))
                assert len(walker.parameters) == wanted, f"it does not fit “{controller.title}”"

    def test_it_shows_any_genome(self) -> None:
        encoding = self.fresh()
        encoding.typical_hinges()
        encoding.given_robots()
        for parents, genome in _births(encoding):
            encoding.describe(genome)
            encoding.files(genome)
            self.fresh(**encoding.settings_to_continue(genome))
            self.fresh(**encoding.settings_to_start_from(encoding.develop(genome)))
            assert not encoding.differences(genome, genome), "a genome differs from itself"
            for parent in parents:
                encoding.differences(parent, genome)


def _births(encoding: Encoding, seed: int = 1) -> Iterator[Birth]:
    """A family with no selection, in which every third child has two parents."""
    rng = default_rng(seed)
    genomes = [encoding.founder(number, rng) for number in range(FOUNDERS)]
    yield from (Birth([], genome) for genome in genomes)
    for number in range(CHILDREN):
        places = rng.choice(len(genomes), size=1 if number % 3 else 2, replace=False)
        parents = [encoding.from_json(stored(encoding.to_json(genomes[at]))) for at in places]
        genomes.append(encoding.offspring(parents, True, rng))
        yield Birth(parents, genomes[-1])


def _limbs(walker: Phenotype) -> dict[Hashable, dict[Hashable, Hashable]]:
    """For the shape of each limb on the core, its hinges' ids by their way from the core."""
    ways: list[tuple[Hashable, ...]] = [()]
    for kind, parent, slot, orientation in walker.body[1:]:
        ways.append((*ways[parent], (kind, slot, orientation)))
    ids = {ways[hinge]: id for hinge, id in zip(walker.hinges, walker.hinge_ids, strict=True)}
    shapes = {frozenset(way for way in ways if way[:1] == root[:1]) for root in ways[1:]}
    return {shape: {way: ids[way] for way in shape if way in ids} for shape in shapes}

"""What the lab relies on in a controller."""

import math
from typing import Any

import numpy as np
from numpy.random import default_rng

from ..locomotion.body.modules import indices
from ..locomotion.body.phenotype import Phenotype
from ..locomotion.controllers import genes
from ..locomotion.controllers.brain import Brain
from ..locomotion.controllers.controller import CONTROLLERS, Controller
from ..physics.policy import Drive
from ..physics.robot import Floats
from .part import PartContract
from .purity import stored
from .specimens import BODIES

TICKS = 40


class ControllerContract(PartContract[Controller]):
    registry = CONTROLLERS

    def exercise(self, part: Controller, seed: int) -> list[Any]:
        return [
            (_gait(part, walker), genes.mutated(part, walker, default_rng(seed)))
            for walker in _walkers(part, seed)
        ]

    def test_it_drives_any_body(self) -> None:
        controller = self.fresh()
        gaits = [_gait(controller, walker) for walker in _walkers(controller)]
        assert np.any(gaits[0]), "it never moves a hinge"

    def test_trials_share_nothing(self) -> None:
        """A worker may put one trial aside and take up another."""
        controller = self.fresh()
        walker, other = _walkers(controller, seed=1)[0], _walkers(controller, seed=2)[0]
        alone = _gait(controller, walker)
        drive = Brain(controller, walker).start()
        begun = _targets(drive, walker, range(TICKS // 2))
        _gait(controller, other)
        rest = _targets(drive, walker, range(TICKS // 2, TICKS))
        assert begun + rest == alone, "one trial disturbs another"

    def test_it_clips_any_candidate_to_values_that_it_can_drive(self) -> None:
        controller = self.fresh()
        for walker in _walkers(controller):
            parameters = controller.parameters(walker.body)
            for wild in (0.0, -1e6, 1e6):
                values = controller.clip((wild,) * len(parameters), parameters)
                assert len(values) == len(parameters), "clip() should keep every value"
                assert all(map(math.isfinite, values)), "clip() should give finite numbers"
                _gait(controller, walker.with_parameters(values))

    def test_its_values_survive_storage(self) -> None:
        controller = self.fresh()
        for walker in _walkers(controller):
            values = [value + math.pi * 1e-9 for value in walker.parameters]
            back = controller.from_json(stored(controller.to_json(values)))
            assert back == values, "from_json() should give exactly what to_json() was given"

    def test_robots_with_one_cache_key_walk_alike(self) -> None:
        controller = self.fresh()

        def key(walker: Phenotype) -> str:
            return repr(controller.cache_key(walker))  # what the lab keeps of it

        for walker, donor in zip(_walkers(controller), _walkers(controller, seed=2), strict=True):
            assert " at 0x" not in key(walker), "its cache key holds an address in memory"
            variants = [Phenotype(walker.body, walker.parameters)]  # with no connections
            for place, value in enumerate(donor.parameters):
                values = [*walker.parameters[:place], value, *walker.parameters[place + 1 :]]
                variants.append(walker.with_parameters(values))
            for twin in (each for each in variants if key(each) == key(walker)):
                assert _gait(controller, twin) == _gait(controller, walker), "its key omits a value"

    def test_a_hinge_keeps_its_parameters_when_another_is_lost(self) -> None:
        """Genes and learned values are inherited by the parameter's name and its hinges."""
        controller = self.fresh()
        walker = _walkers(controller)[0]
        before = genes.loci(controller, walker)
        for hinges, places in genes.loci(controller, walker.without_limb(1)).items():
            if hinges and hinges in before:
                assert places.keys() == before[hinges].keys(), "its names depend on other hinges"

    def test_it_describes_any_robot(self) -> None:
        controller = self.fresh()
        for walker in _walkers(controller):
            values = controller.to_json(walker.parameters)
            controller.describe(walker, None)
            controller.describe(walker, {"start": values, controller.key: values, "curve": []})


class _MadeUpSenses:
    def __init__(self, walker: Phenotype, tick: int) -> None:
        self._walker, self._tick = walker, tick

    def angles(self) -> Floats:
        return 0.5 * np.sin(self._tick + np.arange(len(self._walker.hinges)))

    def sensors(self) -> Floats:
        return np.full(len(indices(self._walker.body, "sensor")), float(self._tick % 3 == 0))

    def core_pose(self) -> Floats:
        return np.array([0, self._tick / 1000, 0.03, 0, 0, 0, 1])


def _walkers(controller: Controller, seed: int = 1) -> list[Phenotype]:
    rng = default_rng(seed)
    return [
        each.with_parameters(genes.random_values(controller, each.body, rng)) for each in BODIES
    ]


def _gait(controller: Controller, walker: Phenotype) -> list[list[float]]:
    return _targets(Brain(controller, walker).start(), walker, range(TICKS))


def _targets(drive: Drive, walker: Phenotype, ticks: range) -> list[list[float]]:
    return [
        np.array(drive((n + 1) * walker.kit.servo.tick, _MadeUpSenses(walker, n))).tolist()
        for n in ticks
    ]

"""A brain grows an oscillator per hinge and a neuron per touch sensor, known by their modules."""

from ...body.oscillator import OSCILLATOR_RANGE, as_parameters
from ...body.phenotype import Connection
from .genotype import Symbol

WEIGHT_RANGE = (-1.0, 1.0)
_SHIFTS = {"brainperperturb": 0, "brainoffperturb": 1, "brainampperturb": 2}


class GrowingBrain:
    """Follows the brain's symbols of a sentence."""

    def __init__(self) -> None:
        self._oscillators: dict[int, list[float]] = {}
        self._sensors: list[int] = []
        self._own_weight: dict[int, float] = {}
        self._partners: dict[int, list[int]] = {}  # oldest connection first
        self._weights: dict[tuple[int, int], float] = {}
        # The current neurons. Module 0 is the core, so 0 means that there is none yet.
        self._sensor = self._oscillator = 0

    def add_oscillator(self, module: int, weight: float, *values: float) -> None:
        self._own_weight[module], self._partners[module] = weight, []
        others = self._first_partners(module, list(self._oscillators), self._sensors, self._sensor)
        for sensor, strength in others:
            self._connect(sensor, module, strength)
        self._oscillators[module] = list(values)
        self._oscillator = module

    def add_sensor(self, module: int, weight: float) -> None:
        self._own_weight[module], self._partners[module] = weight, []
        others = self._first_partners(
            module, self._sensors, list(self._oscillators), self._oscillator
        )
        for oscillator, strength in others:
            self._connect(module, oscillator, strength)
        self._sensors.append(module)
        self._sensor = module

    def obey(self, symbol: Symbol) -> None:
        name, numbers = symbol
        sensor, oscillator = pair = self._sensor, self._oscillator
        if not oscillator:
            return
        if name in _SHIFTS:
            values, which = self._oscillators[oscillator], _SHIFTS[name]
            values[which] = _clip(values[which] + numbers[0], *OSCILLATOR_RANGE)
        elif not sensor:
            return
        elif name == "brainmoveFTS":
            self._sensor = self._hop(sensor, numbers)
        elif name == "brainmoveTTS":
            self._oscillator = self._hop(oscillator, numbers)
        elif name == "brainloop":
            self._weights.setdefault((oscillator, oscillator), numbers[0])
        elif name == "brainedge" and pair not in self._weights:
            self._connect(sensor, oscillator, numbers[0])
        elif name == "brainperturb" and pair in self._weights:
            self._weights[pair] = _clip(self._weights[pair] + numbers[0], *WEIGHT_RANGE)

    def parameters(self) -> tuple[float, ...]:
        return as_parameters(self._oscillators.values())

    def connections(self) -> tuple[Connection, ...]:
        return tuple(Connection(*pair, weight) for pair, weight in sorted(self._weights.items()))

    def _first_partners(
        self, new: int, its_kind: list[int], other_kind: list[int], current_other: int
    ) -> list[tuple[int, float]]:
        """Whom a new neuron connects to, and how strongly."""
        if not other_kind:
            return []
        if its_kind:
            return [(current_other, self._own_weight[new])]
        older = [(other, self._own_weight[other]) for other in other_kind[:-1]]
        return [*older, (other_kind[-1], self._own_weight[new])]

    def _connect(self, sensor: int, oscillator: int, weight: float) -> None:
        self._weights[sensor, oscillator] = weight
        self._partners[sensor].append(oscillator)
        self._partners[oscillator].append(sensor)

    def _hop(self, neuron: int, ranks: tuple[float, ...]) -> int:
        """Go to a partner's partner. Ranks count from 1; 0, or too many, means the last."""
        for rank in ranks:
            partners = self._partners[neuron]
            neuron = partners[min(int(rank), len(partners)) - 1]
        return neuron


def _clip(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)

"""An encoding and a controller as a user's package would bring them, with no panel of their own."""

import math

from experiments_app.lab.locomotion.body.modules import FRONT, Module, indices
from experiments_app.lab.locomotion.body.phenotype import Phenotype
from experiments_app.lab.locomotion.controllers.controller import Controller, Parameter
from experiments_app.lab.locomotion.encodings.encoding import Encoding


class Snake(Encoding):
    title = "Snake"

    def random(self, rng):
        return {"rolls": [90 * int(each) for each in rng.integers(2, size=3)]}

    def mutate(self, genome, rng):
        return self.random(rng)

    def develop(self, genome):
        body = [Module("core")]
        for roll in genome["rolls"]:
            body.append(Module("hinge", len(body) - 1, FRONT, roll))
            body.append(Module("brick", len(body) - 1, FRONT))
        return Phenotype(tuple(body))


class Wave(Controller):
    title = "Wave"

    def parameters(self, body):
        hinges = range(len(indices(body, "hinge")))
        return [Parameter("tempo", 2, 6), *(Parameter("lag", 0, 6, (each,)) for each in hinges)]

    def start(self, walker):
        tempo, *lags = walker.parameters
        return lambda seconds, senses: [0.6 * math.sin(tempo * seconds + lag) for lag in lags]

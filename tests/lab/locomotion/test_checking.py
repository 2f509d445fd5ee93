"""Checking a grammar's robot without growing all of it refuses just what growing it would."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments_app.lab.core.errors import InputError
from experiments_app.lab.core.records import Individual
from experiments_app.lab.core.text_files import MAX_NUMBER
from experiments_app.lab.locomotion.design import Design
from experiments_app.lab.locomotion.encodings.lsystem.genotype import (
    CORE,
    NUMBERS,
    RULE_NAMES,
    Symbol,
    write_genotype,
)
from experiments_app.lab.locomotion.settings import LocomotionSettings


def symbols(name):
    """With any numbers that a file may hold, not just those that evolution draws."""
    least = (0 if each in ("i", "j") else -MAX_NUMBER for each in NUMBERS[name])
    numbers = st.tuples(*(st.sampled_from([low, 0.5, 1.0, 3.0, MAX_NUMBER]) for low in least))
    return st.builds(Symbol, st.just(name), numbers)


RULES = st.lists(
    st.one_of([symbols(name) for name in NUMBERS if name != "C"]), min_size=6, max_size=14
)


@settings(max_examples=60)
@given(st.tuples(*[RULES] * len(RULE_NAMES)), st.sampled_from([2, 7, 120]))
def test_any_grammar_that_is_read_grows_and_must_have_learned_for_its_hinges(rules, max_modules):
    design = Design(LocomotionSettings(max_modules=max_modules))
    genotype = dict(zip(RULE_NAMES, [[CORE, *rules[0]], *rules[1:]], strict=True))
    genome = {"genotype": write_genotype(genotype)}
    walker = design.newborn(genome)
    assert design.encoding.body_of(design.encoding.from_json(genome)) == walker.body

    def robot(hinges):
        return Individual(0, 0, genome, 0, {}, learned={"oscillators": [[1, 2, 3]] * hinges})

    design.check(robot(len(walker.hinges)))
    with pytest.raises(InputError, match="do not fit its body"):
        design.check(robot(len(walker.hinges) + 1))

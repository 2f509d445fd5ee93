from collections import Counter
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments_app.lab.core.errors import InputError
from experiments_app.lab.locomotion.body.descriptors import descriptors
from experiments_app.lab.locomotion.encodings.lsystem.develop import develop
from experiments_app.lab.locomotion.encodings.lsystem.encoding import LSystem
from experiments_app.lab.locomotion.encodings.lsystem.genotype import (
    CATEGORY,
    MAX_RULE_SYMBOLS,
    read_genotype,
    write_genotype,
)
from experiments_app.lab.locomotion.encodings.lsystem.variation import (
    crossover,
    mutate,
    random_genotype,
)

CLEAN = "C C addf AJ1_0.5|2|3e0|4 brainmoveFTS_1|2 \nB B \nAJ1 addl B \nAJ2 movef \nST ST_-1 \n"
SHORTEST = "C C\nB B\nAJ1 B\nAJ2 B\nST B"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\n \n\n"),
        CLEAN.replace(" \n", "\n").rstrip(),
        CLEAN.replace(" ", " \t "),
        CLEAN.upper(),
        CLEAN.replace("1|2", "1.000000|2.000000"),
        "".join(reversed(CLEAN.splitlines(keepends=True))),
    ],
)
def test_a_genotype_as_people_save_it_reads_like_a_clean_one(text):
    assert write_genotype(read_genotype(text)) == CLEAN.replace("3e0", "3")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there is none for C, B, AJ1, AJ2, ST"),
        (CLEAN + "\nB addf", "line 7: a second rule for B"),
        (CLEAN.replace("B B", "Bé B"), "line 2: a rule starts with one of"),
        (CLEAN.replace("B B", "B"), "line 2: the rule for B is empty"),
        (CLEAN.replace("C C", "C"), "line 1: the core's rule must begin with the core"),
        (CLEAN.replace("B B", "B C"), "line 2: C may stand only"),
        (CLEAN.replace("movef", "movve"), "line 4: unknown symbol “movve”; the nearest .* move"),
        (CLEAN.replace("|4", ""), "line 1: AJ1 has 3 numbers, but takes 4"),
        (CLEAN.replace("0.5", "0,5"), "line 1: the weight of AJ1 should be a number"),
        (CLEAN.replace("_-1", "_nan"), "line 5: the weight of ST should be a number"),
        (CLEAN.replace("1|2", "1|-2"), "line 1: the j of brainmoveFTS should be a number from 0"),
        ("C C" + " B" * 900 + SHORTEST[3:].replace("B B", "B" + " B" * 900), "grows to 729,"),
        (CLEAN.replace("movef", "movef " * 1001), "line 4: the rule has 1,001 symbols"),
        (" " * 1_000_000, "too long"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_genotype_is_refused_with_its_line_and_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_genotype(text)


@settings(derandomize=True, deadline=None)
@given(st.integers(0, len(CLEAN)), st.integers(0, 5), st.text(max_size=4))
def test_a_damaged_genotype_grows_or_is_refused(at, removed, added):
    try:
        genotype = read_genotype(CLEAN[:at] + added + CLEAN[at + removed :])
    except InputError:
        return
    assert develop(genotype).body[0].type == "core"


def test_random_genotypes_are_groups_of_five_and_grow_about_ten_modules():
    rng = np.random.default_rng(0)
    genotypes = [random_genotype(rng) for _ in range(1000)]
    group = ["brain move", "brain change", "mount", "module", "body move"]
    for genotype in genotypes:
        rules = [rule[name == "C" :] for name, rule in genotype.items()]
        assert all([CATEGORY[s.name] for s in r] == group * (len(rules[0]) // 5) for r in rules)
    assert {len(genotype["B"]) for genotype in genotypes} == {5, 10, 15}
    sizes = [descriptors(develop(genotype).body)["absolute_size"] for genotype in genotypes]
    assert fmean(sizes) == pytest.approx(10.4, abs=0.8)  # Revolve's mean, within 3 errors


def test_crossover_takes_each_rule_whole_from_either_parent():
    rng = np.random.default_rng(0)
    first, second = random_genotype(rng), random_genotype(rng)
    children = [crossover(first, second, rng) for _ in range(300)]
    assert all(child[name] in (first[name], second[name]) for child in children for name in child)
    assert len({write_genotype(child) for child in children}) == 2**5


def test_mutation_deletes_swaps_and_inserts_equally_often_in_one_rule():
    rng = np.random.default_rng(1)
    parent, growth = random_genotype(rng), Counter()
    for _ in range(1500):
        child = mutate(parent, rng)
        assert sum(child[name] != parent[name] for name in parent) <= 1
        growth[sum(len(child[name]) - len(parent[name]) for name in parent)] += 1 / 1500
    assert growth == pytest.approx({-1: 1 / 3, 0: 1 / 3, 1: 1 / 3}, abs=0.05)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(0, 2**32))
def test_any_line_of_mutants_can_be_written_and_read_back(seed):
    rng, genotype = np.random.default_rng(seed), read_genotype(SHORTEST)
    for _ in range(40):
        genotype = mutate(genotype, rng)
        assert read_genotype(write_genotype(genotype)) == genotype


def test_a_child_that_would_outgrow_the_limits_is_a_copy_of_its_parent():
    parent = read_genotype(SHORTEST.replace("ST B", "ST" + " movef" * MAX_RULE_SYMBOLS))
    grammar, rng = LSystem(), np.random.default_rng(0)
    children = [grammar.offspring([parent], True, rng) for _ in range(60)]
    assert max(len(child["ST"]) for child in children) == 1000

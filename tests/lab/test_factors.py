"""Factors in a definition: cells, their names and seeds, and the way back to the file."""

import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments_app.lab.core.errors import InputError
from experiments_app.lab.definition import Definition

FILE = """\
study = "locomotion"
replicates = 5

[factors]
terrain = ["flat", "rough"]
learning_trials = [0, 30]
"""
BODY = "body: {type: Core, children: {1: {type: ActiveHinge}}}"


def design(factors, *conditions, **more):
    values = {"study": "locomotion", "factors": factors, "conditions": list(conditions)}
    return Definition.parse(values | more)


def names(definition):
    return [each.name for each in definition.conditions]


def seeds(definition):
    return {
        (each.row, frozenset(each.levels.items())): definition.run_seed(place, 1)
        for place, each in enumerate(definition.conditions)
    }


def test_every_combination_is_a_condition():
    definition = Definition.from_toml(FILE)
    assert [
        (each.name, each.replicates, each.settings.terrain, each.settings.learning_trials)
        for each in definition.conditions
    ] == [
        ("flat, learning trials 0", 5, "flat", 0),
        ("flat, learning trials 30", 5, "flat", 30),
        ("rough, learning trials 0", 5, "rough", 0),
        ("rough, learning trials 30", 5, "rough", 30),
    ]
    assert definition.run_seed(3, 1) == 44511088601762  # stored experiments depend on it


@pytest.mark.parametrize(
    ("factors", "expected"),
    [
        ({"feedback": [True, False]}, ["feedback on", "feedback off"]),
        ({"friction": [0.5, "1"]}, ["friction 0.5", "friction 1"]),
        ({"Task": ["Any", "FORWARD"]}, ["task any", "forward"]),
        ({"robot_file": ["", BODY]}, ["no robot file", "robot file 1"]),
        ({"fitness_function": ["by_an_author"]}, ["fitness function 1"]),
    ],
)
def test_names_tell_the_levels(factors, expected):
    assert names(design(factors)) == expected


def test_factors_are_crossed_with_conditions():
    rows = {"name": "Small", "population": 10}, {"name": "Large", "replicates": 3}
    definition = design({"terrain": ["flat", "rough"]}, *rows)
    assert names(definition) == ["Small, flat", "Small, rough", "Large, flat", "Large, rough"]
    assert [each.replicates for each in definition.conditions] == [1, 1, 3, 3]
    assert definition.to_dict()["conditions"] == list(rows)


def test_seeds_follow_levels_whatever_their_order_or_company():
    rows = {"name": "A"}, {"name": "B", "population": 10}
    few = seeds(design({"terrain": ["flat", "rough"], "friction": [1, 0.5]}, *rows))
    more = {"friction": ["0,5", 2, 1.0], "terrain": ["Rough", "tilted", "flat"]}
    many = seeds(design(more, *reversed(rows)))
    assert few.items() < many.items() and len(set(many.values())) == 18


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[0, 30]", "[0, 30, 30.0]", "^factors.learning_trials.3: is there already$"),
        ('"rough"', '"FLAT"', "^factors.terrain.2: is there already$"),
        ("[0, 30]", "30", "learning_trials: should be a list"),
        ("[0, 30]", "[]", "at least one level"),
        ("[0, 30]", "[0, -1]", "^factors.learning_trials.2: should be greater"),
        ("learning_trials", "learning_trial", "unknown key; the nearest known one is learning_t"),
        ("learning_trials", "replicates", "factors.replicates: belongs at the top"),
        ("[0, 30]", str([*range(50_000)]), "2 × 50000 = 100,000 conditions; the limit is 100"),
        ("[0, 30]", '[0]\nlearner = ["cma-es"]', "^factors.learner: has no effect"),
        ("[0, 30]", '[0]\n[[conditions]]\nname = "A"\nterrain = "flat"', "1.terrain: is a factor"),
        ("[0, 30]", '[0]\n[[cells]]\nname = "flat"', "cells.1: no combination .* “flat”"),
        (
            '"rough"]',
            '"tilted"]\nfriction = [0.05, 1]',
            r"^factors.friction: .*slides away \(in “tilted, friction 0.05, learning trials 0”\)$",
        ),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_is_named_with_its_place(old, new, message):
    with pytest.raises(InputError, match=message):
        Definition.from_toml(FILE.replace(old, new)).require_launchable()


def test_a_factor_may_count_in_only_some_cells():
    definition = design({"learning_trials": [0, 5], "inheritance": ["darwinian", "lamarckian"]})
    definition.require_launchable()
    assert len(definition.conditions) == 4


def test_defaults_follow_each_level_and_the_download_spells_them_out():
    definition = design({"kit": ["robogen", "revolve2"]})
    written = tomllib.loads(definition.to_toml())
    assert [cell["controller"] for cell in written["cells"]] == ["sine", "cpg"]
    assert "controller" not in written["settings"]
    assert Definition.from_toml(definition.to_toml()).to_dict() == definition.to_dict()


@settings(max_examples=25, deadline=None)
@given(st.data())
def test_a_design_survives_its_file(data):
    levels = {"terrain": ["flat", "rough"], "generations": [2, 3], "robot_file": [BODY, ""]}
    keys = data.draw(st.lists(st.sampled_from([*levels]), min_size=1, max_size=2, unique=True))
    own = st.fixed_dictionaries(
        {}, optional={"replicates": st.integers(1, 3), "friction": st.sampled_from([0.5, 1.0])}
    )
    rows = [
        {"name": f"Row {k}"} | row for k, row in enumerate(data.draw(st.lists(own, max_size=2)))
    ]
    factors = {key: levels[key] for key in keys}
    cell = {"name": names(design(factors, *rows))[-1]} | data.draw(own)
    definition = design(factors, *rows, cells=[cell])
    text = definition.to_toml()
    assert Definition.from_toml(text) == Definition.stored(tomllib.loads(text)) == definition
    assert tomllib.loads(text)["factors"] == factors
    assert [row["name"] for row in definition.to_dict()["conditions"]] == [r["name"] for r in rows]


def test_levels_are_written_as_typed_although_a_map_adds_to_them():
    a_map = {"selection": "map-elites", "map_x": "balance"}
    typed = design({"metrics": [[], ["contacts"]]}, settings=a_map)
    again = Definition.from_toml(typed.to_toml())
    assert again == typed
    assert again.run_seed(0, 1) == typed.run_seed(0, 1)

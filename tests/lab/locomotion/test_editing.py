import math
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments_app import lab
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.locomotion.body.modules import BACK, FRONT, LEFT, RIGHT, places
from experiments_app.lab.locomotion.editing.sketch import Sketch
from experiments_app.lab.locomotion.study import STUDY
from tests.support.definitions import walkers

EDITOR = STUDY.editor
PIECES = ("leg", "brick", "hinge", "sideways", "sensor")


def start(key):
    return EDITOR.starts()[key].document


def edited(document, action, *at, **details):
    return EDITOR.edit(document, {"action": action, "at": at, **details}).document


def built(kit, *additions):
    document = start(f"{kit}-core")
    for piece, *at in additions:
        document = edited(document, "add", *at, piece=piece)
    return document


def view(document):
    return EDITOR.edit(document, {}).view


def gait(document):
    return dict(zip(document["ids"], document["oscillators"], strict=True))


def speed(document):
    trial, robot = EDITOR.trial(document)
    job = STUDY.question(trial, 0, robot, "replay", {})
    return STUDY.work(job.payload, math.inf).data["speed"]


@settings(max_examples=25)
@given(st.sampled_from(["robogen-core", "robogen-gecko", "revolve2-queen"]), st.data())
def test_any_edits_leave_a_file_that_round_trips_and_hinges_that_keep_their_gait(key, data):
    document = start(key)
    for _ in range(10):
        at = data.draw(st.sampled_from(view(document)["spots"]))
        actions = ["turn", "swivel", "mirror", "remove", "kit"] if "kind" in at else ["add"]
        edit = {
            "action": data.draw(st.sampled_from(actions)),
            "at": at["path"],
            "piece": data.draw(st.sampled_from(PIECES)),
            "kit": data.draw(st.sampled_from(["robogen", "revolve2"])),
        }
        with suppress(InputError):
            before, (document, shown) = document, EDITOR.edit(document, edit)
            assert shown["spots"] == view(document)["spots"]
            if "oscillators" in document and edit["action"] != "mirror":
                old, new = gait(before), gait(document)
                assert all(old[id] == new[id] for id in old.keys() & new.keys())
    assert EDITOR.read(EDITOR.write(document)) == (document, [])


def test_a_mirror_image_is_a_true_one_in_three_dimensions_and_replaces_what_is_there():
    document = built(
        "robogen",
        ("sideways", BACK),
        ("brick", BACK, FRONT),
        ("hinge", BACK, FRONT, RIGHT),
        ("brick", BACK, FRONT, LEFT),
        ("brick", BACK, FRONT, LEFT, FRONT),
    )
    document = edited(document, "turn", BACK, FRONT, LEFT, FRONT)
    document = edited(document, "add", BACK, FRONT, LEFT, FRONT, LEFT, piece="leg")
    document, shown = EDITOR.edit(document, {"action": "mirror", "at": [BACK, FRONT, LEFT]})
    assert "in place of" in shown["words"]
    body = Sketch.of(document).walker.body
    sides = {(m.type, p.cell, p.up) for m, p in zip(body, places(body), strict=True) if p.cell[0]}
    assert len(sides) == 12
    assert any(z for _, (_, _, z), _ in sides)
    assert sides == {(kind, (-x, y, z), (-a, b, c)) for kind, (x, y, z), (a, b, c) in sides}
    with pytest.raises(InputError, match="already mirrors"):
        edited(document, "mirror", BACK, FRONT, RIGHT)


def test_mirroring_a_foot_brings_its_whole_leg_if_the_other_side_has_none():
    for one, other in ((LEFT, RIGHT), (FRONT, BACK)):
        leg = built("revolve2", ("leg", one))
        shown = view(edited(leg, "mirror", one, FRONT, FRONT, FRONT))
        assert [spot["path"][0] for spot in shown["spots"][1:] if "kind" in spot].count(other) == 4


def test_swapping_an_axis_moves_nothing_else():
    before = built("robogen", ("leg", LEFT))
    after = edited(before, "swivel", LEFT)
    kinds = [spot["kind"] for spot in view(after)["spots"] if "kind" in spot]
    assert kinds == ["core", "hinge", "brick", "hinge", "brick"]
    assert edited(after, "swivel", LEFT) == before


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"action": "add", "at": [LEFT]}, "slot is taken"),
        ({"action": "add", "at": [LEFT, LEFT]}, "no longer there"),
        ({"action": "add", "at": []}, "no longer there"),
        ({"action": "add", "at": [LEFT, FRONT], "piece": "sensor"}, "cannot sit on a hinge"),
        ({"action": "remove", "at": []}, "core cannot be removed"),
        ({"action": "turn", "at": [RIGHT]}, "no longer there"),
        ({"action": "swivel", "at": []}, "Only a hinge"),
        ({"action": "melt"}, "action"),
    ],
)
def test_an_impossible_edit_is_refused_with_its_cause(edit, cause):
    with pytest.raises(InputError, match=cause):
        EDITOR.edit(built("robogen", ("hinge", LEFT)), edit)


def test_a_body_stops_at_120_modules_but_still_takes_sensors():
    rows = [["brick", parent, FRONT, 0] for parent in range(119)]
    full = {"body": [["core", None, None, 0], *rows]}
    with pytest.raises(InputError, match="at most 120 modules, and that would make 121"):
        edited(full, "add", LEFT, piece="brick")
    with pytest.raises(InputError, match="would make 239"):
        edited(full, "mirror", FRONT)
    assert len(edited(full, "add", LEFT, piece="sensor")["body"]) == 121


def test_a_sensor_is_wired_to_its_hinge_and_comes_off_in_the_other_kit():
    gecko = start("robogen-gecko")
    feeling = edited(gecko, "add", LEFT, FRONT, FRONT, piece="sensor")
    ((sensor, hinge, _),) = feeling["connections"]
    assert (feeling["body"][sensor][0], feeling["body"][hinge][1:3]) == ("sensor", [0, LEFT])
    other, shown = EDITOR.edit(feeling, {"action": "kit", "kit": "revolve2"})
    assert "1 sensor came off" in shown["words"]
    assert (len(other["body"]), gait(other)) == (len(gecko["body"]), gait(gecko))
    with pytest.raises(InputError, match="has no touch sensor"):
        edited(other, "add", FRONT, piece="sensor")


def test_overlaps_are_named_and_bar_what_the_kit_and_the_tree_bar():
    legs = [("leg", FRONT), ("leg", LEFT), ("leg", FRONT, FRONT, LEFT)]
    for kit, has_trial in (("robogen", False), ("revolve2", True)):
        assert not view(built(kit, *legs))["warning"]
        crossed = built(kit, *legs, ("leg", LEFT, FRONT, RIGHT))
        shown, sequels = view(crossed), EDITOR.sequels(crossed)
        marked = {spot["path"] for spot in shown["spots"] if spot.get("overlaps")}
        assert (FRONT, FRONT, LEFT, FRONT) in marked
        assert (FRONT,) not in marked
        assert "overlap" in shown["warning"]
        assert (not shown["obstacle"]) == (not sequels["learn"].obstacle) == has_trial
        assert sequels["evolve"].obstacle


@pytest.mark.parametrize(("kit", "least"), [("robogen", 0.5), ("revolve2", 5)])
def test_four_legs_walk_before_they_have_a_gait(kit, least):
    document = built(kit, *(("leg", slot) for slot in range(4)))
    assert "controller" not in document
    assert speed(document) > least
    for sequel in EDITOR.sequels(document).values():
        lab.Definition.parse(
            {"study": STUDY.name, "settings": sequel.settings}
        ).require_launchable()


@pytest.mark.parametrize(
    "changes",
    [
        {"terrain": "rough", "friction": 0.7},
        {"kit": "revolve2", "cpg_siblings": True, "learning_trials": 3, "generations": 1},
    ],
    ids=["lsystem", "cppn"],
)
def test_an_evolved_robot_opens_as_it_was_scored(changes):
    definition = walkers(trial_seconds=2, **changes)
    own, robot = definition.conditions[0].settings, lab.run(definition).champions()[0]
    document, notes = EDITOR.of_robot(own, robot)
    assert not notes
    assert speed(document) == robot.metrics["speed"]
    free = next(spot for spot in view(document)["spots"] if "kind" not in spot)
    grown = edited(document, "add", *free["path"], piece="hinge")
    assert set(Sketch.of(document).walker.parameters) <= set(Sketch.of(grown).walker.parameters)
    for sequel in EDITOR.sequels(document).values():
        lab.Definition.parse(
            {"study": STUDY.name, "settings": sequel.settings}
        ).require_launchable()
    for suffix in {".txt", ".yaml"} & {each.suffix for each in STUDY.downloads(own, robot)}:
        opened = EDITOR.read(STUDY.write(own, robot, suffix)).document
        assert sorted(row[0] for row in opened["body"]) == sorted(
            row[0] for row in document["body"]
        )


def test_a_learned_gait_comes_back_to_the_hinges_that_are_still_there():
    taught = start("robogen-gecko")
    since = edited(edited(taught, "gait"), "add", FRONT, piece="leg")
    assert "oscillators" not in since
    document, shown = EDITOR.edit(since, {"action": "gait", "source": taught})
    assert "6 of 8 hinges" in shown["words"]
    assert gait(taught).items() <= gait(document).items()
    with pytest.raises(InputError, match="no longer has"):
        edited(built("robogen", ("leg", LEFT)), "gait", source=taught)


def test_a_body_opens_even_if_its_gait_or_settings_cannot_be_used():
    text = """{"body": [["core", null, null, 0], ["hinge", 0, 1, 0], ["brick", 1, 1, 0]],
     "controller": "absent", "parameters": [1], "settings": {"friction": 99, "terrain": "rough"}}"""
    document, notes = EDITOR.read(text)
    assert document["settings"] == {"engine": "mujoco", "terrain": "rough"}
    assert ["absent" in notes[0], "friction" in notes[1]] == [True, True]
    assert speed(document) is not None


def test_named_hinges_keep_their_names_through_edits_and_learning():
    document = start("robogen-gecko") | {"ids": list("abcdef")}
    document = edited(document, "add", FRONT, piece="brick")
    brief = {"generations": 1, "learning_trials": 2, "trial_seconds": 1}
    definition = walkers(**EDITOR.sequels(document)["learn"].settings | brief)
    champion = lab.run(definition).champions()[0]
    taught = EDITOR.of_robot(definition.conditions[0].settings, champion).document
    assert gait(edited(document, "gait", source=taught)) == gait(taught)
    assert taught["ids"] == document["ids"]
    assert set(taught["ids"]) == set("abcdef")

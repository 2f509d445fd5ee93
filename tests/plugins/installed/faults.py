"""Whatever a plug-in does wrong, the message names it."""

import inspect
import json
import math
from dataclasses import asdict

import pytest
import telltale_parts as plug_ins

from experiments_app.lab import catalog, parts
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.core.parts import Part
from experiments_app.lab.locomotion.study import STUDY
from tests.lab.locomotion.runs import evolve
from tests.plugins.packages import UNSOUND
from tests.support.definitions import walkers

SETTINGS = {
    **{"population": 3, "offspring": 2, "generations": 2, "trial_seconds": 1, "crossover_rate": 1},
    **{"encoding": "legs", "controller": "wave", "selection": "thrifty", "task": "roam"},
    **{"learning_trials": 2, "learner": "climber", "inheritance": "lamarckian"},
    "metrics": ("variety", "span"),
}
NAMES = {
    plug_ins.Legs: "the encoding “legs”",
    plug_ins.Wave: "the controller “wave”",
    plug_ins.Thrifty: "the selection “thrifty”",
    plug_ins.Roam: "the task “roam”",
    plug_ins.Climber: "the learner “climber”",
    plug_ins.Climb: "the learner “climber”",
    plug_ins.Variety: "the metric “variety”",
    plug_ins.Reach: "the metric “span”",
}
METHODS = [
    (owner, name)
    for owner in NAMES
    for name, _ in inspect.getmembers(owner, inspect.isfunction)
    if not name.startswith("_") and (name == "methods" or not hasattr(Part, name))
]
# Those whose failure the lab gets round, or whose answer it has no use for.
SURVIVABLE = {"methods", "goal", "typical_hinges", "settings_to_continue", "anonymous"}
SURVIVABLE |= {"body_of"}  # a shortcut for our own encodings; a plug-in's robots are grown in full


def use_everything():
    evolve(**SETTINGS | {"learning_trials": 0, "generations": 1})
    done = evolve(**SETTINGS)
    settings, robot, child = done.settings, done.champion, done.robots[-1]
    shown = [
        [asdict(each) for each in (*done.robots, *done.samples)],
        STUDY.describe(settings, robot),
        STUDY.check_robot(settings, robot),
        done.ask(robot, "what-if", cut=1),
        [STUDY.write(settings, robot, each.suffix) for each in STUDY.downloads(settings, robot)],
        STUDY.changes(settings, done.robots[child.parents[0]], child),
        STUDY.sequels(settings, robot),
        STUDY.previews(settings),
        STUDY.estimate(settings),
        STUDY.methods(settings),
        STUDY.anonymous(settings).model_dump(mode="json"),
        settings.launch_problems(),
    ]
    json.dumps(shown, allow_nan=False)


def raising(self, *arguments):
    raise KeyError("oops")


@pytest.mark.parametrize(("owner", "method"), METHODS)
def test_a_method_that_raises_or_gives_nonsense(owner, method, monkeypatch):
    def nonsense(self, *arguments):
        return object()

    for broken in (raising, nonsense):
        monkeypatch.setattr(owner, method, broken)
        try:
            use_everything()
        except InputError as error:
            assert str(error).startswith(NAMES[owner]), error
            assert broken is nonsense or "KeyError('oops')" in str(error)
        else:
            assert method in SURVIVABLE or (method, broken) == ("tell", nonsense)


CORE, HINGE = parts.Module("core"), parts.Module("hinge", 0, parts.FRONT)
TAIL = [parts.Module("brick", parent, parts.FRONT) for parent in range(110)]
LOOSE_WIRE = parts.Phenotype([CORE, HINGE], connections=[parts.Connection(7, 1, 0.5)])


@pytest.mark.parametrize(
    ("owner", "method", "answer", "complaint"),
    [
        (plug_ins.Legs, "develop", parts.Phenotype([HINGE]), "does not start with a core"),
        (plug_ins.Legs, "develop", parts.Phenotype([CORE, HINGE, HINGE]), "two modules in one"),
        (plug_ins.Legs, "develop", parts.Phenotype([CORE, *TAIL]), "max_modules is 100"),
        (plug_ins.Legs, "develop", parts.Phenotype([CORE, HINGE], hinge_ids=(1, 2)), "an id"),
        (plug_ins.Legs, "develop", LOOSE_WIRE, "should connect only"),
        (plug_ins.Legs, "to_json", {"legs": {1, 2}}, "JSON cannot hold a set"),
        (plug_ins.Legs, "to_json", [1, 2], "should be a valid dictionary"),
        (plug_ins.Legs, "grows_brain_for", True, "gives 0 values where this body needs"),
        (plug_ins.Wave, "parameters", [parts.Parameter("a", 1, 0)], "range should be finite"),
        (plug_ins.Wave, "parameters", [parts.Parameter("a", 0, 1, (99,))], "for a body with"),
        (plug_ins.Wave, "parameters", [parts.Parameter("a", 0, 1)] * 2, "the same name"),
        (plug_ins.Wave, "start", lambda time, senses: [0] * 99, "targets, but gave"),
        (plug_ins.Wave, "start", lambda time, senses: senses.angles() * math.nan, "but gave [nan"),
        (plug_ins.Wave, "start", lambda time, senses: 1 / 0, "ZeroDivisionError"),
        (plug_ins.Wave, "clip", [0.5], "should clip to"),
        (plug_ins.Wave, "from_json", [0.5] * 99, "gives 99 values"),
        (plug_ins.Thrifty, "survivors", [0, 0], "different places"),
        (plug_ins.Thrifty, "survivors", [], "should pick 1 to 3"),
        (plug_ins.Thrifty, "front", [-1], "but picked [-1]"),
        (plug_ins.Thrifty, "parent_picker", lambda count, rng: [0.5], "TypeError"),
        (plug_ins.Climb, "ask", [math.inf], "finite numbers"),
        (plug_ins.Roam, "score", "fast", "should be a valid number"),
    ],
)
def test_an_answer_that_cannot_be_used(owner, method, answer, complaint, monkeypatch):
    monkeypatch.setattr(owner, method, lambda self, *arguments: answer)
    with pytest.raises(InputError) as caught:
        use_everything()
    assert str(caught.value).startswith(NAMES[owner]) and complaint in str(caught.value)


def test_an_exception_is_traced_to_its_line():
    line = inspect.getsourcelines(plug_ins.Stumble.tell)[1] + 1
    with pytest.raises(InputError, match=rf"“stumbler” failed: .*telltale_parts.py, line {line}\)"):
        evolve(**SETTINGS | {"learner": "stumbler"})


@pytest.mark.parametrize(("kind", "name"), [(k, name) for k in UNSOUND for name in UNSOUND[k]])
def test_an_unsound_part_is_turned_away_with_the_reason(kind, name):
    [fault] = (each for each in catalog.broken() if f"“{name}” of unsound-parts" in each)
    assert UNSOUND[kind][name][1] in fault
    if name != "cma-es":
        choice = {"metrics": [name]} if kind == "metrics" else {kind.removesuffix("s"): name}
        with pytest.raises(InputError) as caught:
            walkers(learning_trials=1, **choice)
        assert fault in str(caught.value)


def test_the_others_are_unharmed():
    assert len(catalog.broken()) == sum(map(len, UNSOUND.values()))


def test_a_part_s_needs_are_met_before_launch():
    with pytest.raises(InputError, match="population: should be at least 3, since a front needs"):
        walkers(selection="thrifty", population=2)

"""Settings, presets, genome files and questions about one gripper."""

import json
import re
from xml.etree import ElementTree

import pytest

from experiments_app.lab import runner
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.core.records import Individual
from experiments_app.lab.definition import Definition
from experiments_app.lab.grasping.genome import read_genome
from experiments_app.lab.grasping.settings import GraspingSettings
from experiments_app.lab.grasping.study import STUDY
from tests.lab.grasping.helpers import VECTORS, evolve

SETTINGS = {name: GraspingSettings(controller=name) for name in ("network", "simple")}


def best(controller):
    own = [vector for vector in VECTORS if vector["controller"] == controller]
    vector = max(own, key=lambda vector: vector["expected"]["grasping"])
    return Individual(0, 0, read_genome(json.dumps(vector)), None, {})


NETWORK, SIMPLE = best("network"), best("simple")


def evaluate(text):
    return STUDY.evaluate(text, ".json", {}, True)


def what_if(robot, options):
    chosen = SETTINGS[robot.genome["controller"]]
    return runner.finish(STUDY, STUDY.question(chosen, 0, robot, "what-if", options))


@pytest.mark.parametrize(
    ("values", "field"),
    [
        ({"lengths": [1, 1, 1]}, "lengths"),
        ({"lengths": [1] * 6 + [3.1]}, "lengths"),
        ({"lengths": [1] * 7, "body_from": "Other"}, "lengths"),
        ({"controller": "simple", "third_objective": "conservatism"}, "third_objective"),
        ({"controller": "simple", "objective": "grasping-times-modularity"}, "objective"),
        ({"population": 2}, "population"),
        ({"front_limit": 0}, "front_limit"),
        ({"generations": 0}, "generations"),
    ],
)
def test_impossible_settings_are_refused_by_field(values, field):
    with pytest.raises(InputError) as refusal:
        GraspingSettings.parse(values)
    assert [problem.path[0] for problem in refusal.value.problems] == [field]


def test_the_papers_preset_is_700_runs_and_610_million_generations():
    conditions = Definition.from_preset("grippers-paper").conditions
    assert sum(c.replicates for c in conditions) == 700
    assert sum(c.replicates * c.settings.generations for c in conditions) == 610_000_000
    assert [bool(c.settings.body_from) for c in conditions] == [0, 1, 0, 1, 0, 1, 0]


def test_the_product_objective_ranks_the_front_and_names_its_axis():
    values = {"objective": "grasping-times-modularity", "generations": 500}
    front = evolve(**values)[-1].front
    products = [robot.metrics["grasping"] * robot.metrics["modularity"] for robot in front]
    assert [robot.score for robot in front] == products == sorted(products, reverse=True)
    assert STUDY.front_axes(GraspingSettings(**values)) == ("age", "grasping_times_modularity")


def test_methods_state_the_body_the_objectives_and_the_thinning():
    text = STUDY.methods(GraspingSettings(third_objective="modularity", lengths=[1.5] * 7))
    for fact in ("fixed at 1.5, 1.5", "grasping and modularity", "thinned to 25", "1,000,000"):
        assert fact in text


@pytest.mark.parametrize("robot", [NETWORK, SIMPLE], ids=["network", "simple"])
def test_a_gripper_downloads_as_a_genome_that_reads_back_and_as_a_picture(robot):
    chosen = SETTINGS[robot.genome["controller"]]
    assert read_genome(STUDY.write(chosen, robot, ".json")) == robot.genome
    assert ElementTree.fromstring(STUDY.write(chosen, robot, ".svg")).tag.endswith("svg")


def test_an_untidy_genome_file_reads_like_a_clean_one():
    genome = NETWORK.genome
    rows = " ".join(re.findall(".{14}", genome["network"]))
    untidy = {"Controller": "Network ", "LENGTHS": genome["lengths"], "network": rows, "by": "Zoë"}
    text = "\r\n" + json.dumps(untidy, indent=2).replace("\n", "  \r\n") + "\r\n\r\n"
    assert evaluate(text) == evaluate(json.dumps(genome))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        ('{\n"controller": network}', "line 2"),
        ("[]", "should be a JSON object"),
        ("[" * 40_000 + "]" * 40_000, "not valid JSON"),
        (" " * 100_001, "too long"),
        ("{}", "controller: "),
        (json.dumps(NETWORK.genome | {"network": "+-0"}), "network: should have 196 characters"),
        (json.dumps(NETWORK.genome | {"network": "0" * 195 + "é"}), "character 196"),
        (json.dumps(NETWORK.genome | {"lengths": [1] * 6 + [0.1]}), "lengths.7"),
        (json.dumps(NETWORK.genome | {"controller": "simple"}), "levels: "),
        (json.dumps(SIMPLE.genome | {"levels": [[4] * 7] * 4}), "levels.1.1"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_genome_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        evaluate(text)


def test_a_description_covers_the_environments_past_the_first_failure():
    vector = next(v for v in VECTORS if 4 < v["expected"].get("environments_passed", 0) < 50)
    description = STUDY.describe(SETTINGS["network"], Individual(0, 0, vector, None, {}))
    environments, passed = description["environments"], vector["expected"]["environments_passed"]
    assert len(environments) == 60
    assert [bool(each["faults"]) for each in environments].index(True) == passed
    visited = sum(each["score"] for each in environments[: passed + 1])
    assert visited == pytest.approx(description["scores"]["grasping"])


def test_cutting_removes_the_edges_between_arm_and_hand_and_no_others():
    before = STUDY.describe(SETTINGS["network"], NETWORK)["matrix"]
    after = what_if(NETWORK, {"cut": True})["description"]["matrix"]
    assert after != before
    assert after == [
        [sign * ((i < 6) == (j < 6)) for j, sign in enumerate(row)] for i, row in enumerate(before)
    ]


def test_a_what_if_scores_the_changed_gripper_and_leaves_the_original():
    original = json.dumps(NETWORK.genome)
    edge, resize = {"source": 1, "target": 2, "sign": -1}, {"segment": 0, "length": 3}
    answer = what_if(NETWORK, {"edges": [edge], "lengths": [resize]})
    assert (answer["genome"]["network"][16], answer["genome"]["lengths"][0]) == ("-", 3)
    grasping = answer["description"]["scores"]["grasping"]
    assert grasping == evaluate(json.dumps(answer["genome"]))["grasping"]
    assert grasping < evaluate(original)["grasping"]
    assert json.dumps(NETWORK.genome) == original


@pytest.mark.parametrize(
    ("robot", "options", "cause"),
    [
        (NETWORK, {}, "at least one"),
        (NETWORK, {"cut": "yes"}, "cut: "),
        (NETWORK, {"cutt": True}, "nearest known one is cut"),
        (NETWORK, {"edges": [{"source": 14, "target": 0, "sign": 1}]}, "edges.1.source"),
        (NETWORK, {"edges": [{"source": 1, "target": 0, "sign": 2}]}, "edges.1.sign"),
        (NETWORK, {"lengths": [{"segment": 0, "length": 9}]}, "lengths.1.length"),
        (SIMPLE, {"cut": True}, "no edges"),
    ],
)
def test_a_bad_what_if_is_refused_before_it_reaches_a_worker(robot, options, cause):
    with pytest.raises(InputError, match=cause):
        STUDY.question(SETTINGS[robot.genome["controller"]], 0, robot, "what-if", options)


def test_a_sequel_evolves_networks_for_the_same_body():
    (changes,) = STUDY.sequels(SETTINGS["simple"], SIMPLE).values()
    front = evolve(**SETTINGS["simple"].model_dump() | changes | {"generations": 20})[-1].front
    assert all(robot.genome["lengths"] == SIMPLE.genome["lengths"] for robot in front)
    assert all("network" in robot.genome for robot in front)

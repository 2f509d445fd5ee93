import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments_app.lab import runner
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.core.sampling import next_sampled, on_grid
from experiments_app.lab.core.text_files import MAX_FILE_BYTES, read_text
from experiments_app.lab.definition import MAX_PROBLEMS, Definition
from tests.support.definitions import founded_grippers, walkers

FILE = """\
name = "Does learning change the body?"
study = "locomotion"
seed = 1
replicates = 10

[settings]
engine = "mujoco"
population = 100
feedback = false

[[conditions]]
name = "Évolution"

[[conditions]]
name = "Evolution and learning"
learning_trials = 100
"""


def read(data):
    return Definition.from_toml(read_text(io.BytesIO(data)))


def test_a_condition_overrides_only_what_differs():
    plain, learning = Definition.from_toml(FILE).conditions
    assert (plain.settings.learning_trials, learning.settings.learning_trials) == (0, 100)
    assert learning.settings.engine == "mujoco"
    assert learning.replicates == 10


def test_with_no_conditions_there_is_one():
    assert len(Definition.from_toml('study = "grasping"').conditions) == 1


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + FILE,
        FILE.replace("\n", "\r\n"),
        FILE.replace("\n", "  \n\n"),
        FILE.replace('engine = "mujoco"', 'Engine = "MuJoCo"').replace("[settings]", "[Settings]"),
        FILE.replace('"locomotion"', '"Locomotion"').replace("learning_trials", "LEARNING_TRIALS"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved):
    assert read(saved.encode()) == Definition.from_toml(FILE)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("population", "populaton", "settings.populaton: unknown key.*population"),
        ("replicates", "replicats", "replicats: unknown key.*replicates"),
        ("population = 100", "population = 0", "settings.population: should be greater"),
        ("population = 100", "population = true", "settings.population: should be a number"),
        ("trials = 100", 'trials = "many"', "conditions.2.learning_trials: should be a valid int"),
        ("seed = 1", "seed = 1\nSeed = 2", "Seed: is given twice"),
        ("seed = 1", "seed 1", "line 3"),
        ("seed = 1", "population = 9", "^population: belongs under \\[settings\\]"),
        ("feedback = false", "seed = 2", "settings.seed: belongs at the top"),
        ("feedback = false", "rules = 2", "settings.rules: is for the grasping study"),
        ("feedback = false", "zzz = 2", "settings.zzz: unknown key$"),
        ("feedback = false", "feedback = False", "line 9.*lower case"),
        ("feedback = false", 'robot_file = "my spider.yaml"', "the file's text, not its name"),
        ("feedback = false", 'robot_file = "C C addf B"', "looks like a genotype, not a robot"),
        ("feedback = false", 'genotype_file = "body: {}"', "like a robot file, not a genotype"),
        ('"mujoco"', "“mujoco”", "line 7.*straight quotation marks"),
        ('"mujoco"', "mujoco", "line 7.*put text in quotation marks"),
        ("population = 100", "population = 1.000", "“1.000” could mean 1 or 1000"),
        ("population = 100", "population = 1,000", "line 8.*no separators"),
        ("seed = 1", "a." * 20_000 + "a = 1", "nested too deeply: the limit is 8"),
        ("seed = 1", "[" + '"a" . ' * 20_000 + "a]", "nested too deeply: the limit is 8"),
        ("feedback = false", "".join(f"k{i} = 1\n" for i in range(2000)), "the limit is 100"),
        ("feedback = false", f"metrics = {[1] * 2000}", "^settings.metrics: is far too long"),
        (FILE, "body:\n  type: Core", "looks like a robot file, not a definition"),
        (
            '"locomotion"',
            '"flying"',
            "study: no study “flying” is installed; .* grasping, locomotion",
        ),
        ("Evolution and learning", "Évolution", "conditions.2.name: “Évolution” is used twice"),
        ('name = "Évolution"', "", "conditions.1.name: is missing"),
        ("seed = 1", "seed = " + "[" * 5000, "nested too deeply"),
        ("seed = 1", "seed = " + "9" * 5000, "not valid TOML"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_is_named_with_its_place(old, new, message):
    with pytest.raises(InputError, match=message):
        Definition.from_toml(FILE.replace(old, new))


def test_dots_in_texts_and_comments_are_no_keys():
    dots = "a." * 50
    assert Definition.from_toml(f"# {dots}\n" + FILE.replace("Does", dots)).name.startswith(dots)


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("terrain_seed", "1,000,000", 10**6),
        ("terrain_seed", "1.000.000", 10**6),
        ("terrain_seed", "1\u202f000", 1000),
        ("terrain_seed", "1,000", 1000),
        ("terrain_seed", "12.0", 12),
        ("friction", "1.500", 1.5),
        ("friction", "0,5", 0.5),
        ("friction", "0,125", 0.125),
        ("target_x", "−2", -2),
    ],
)
def test_a_number_is_read_as_people_write_it(key, typed, value):
    assert getattr(walkers({"name": "A", key: typed}).conditions[0].settings, key) == value


@pytest.mark.parametrize(("key", "typed"), [("friction", "1,500"), ("population", "1.500")])
def test_an_ambiguous_number_is_not_guessed(key, typed):
    with pytest.raises(InputError, match=r"could mean 1\.5 or 1500"):
        walkers({"name": "A", key: typed})


@pytest.mark.parametrize("key", ["name", "genotype_file", "engine", "population", "\ud800"])
def test_a_broken_character_gets_a_message_that_can_be_sent(key):
    with pytest.raises(InputError) as caught:
        walkers({"name": "A"} | {key: "C \ud800"})
    assert b"broken character" in str(caught.value).encode()


def test_a_flood_of_mistakes_is_cut_short():
    rows = [{"name": str(n)} | {f"k{i}": 1 for i in range(90)} for n in range(100)]
    with pytest.raises(InputError) as caught:
        walkers(*rows)
    assert len(caught.value.problems) == MAX_PROBLEMS


@given(st.data())
def test_a_definition_keeps_what_is_shared_and_what_is_a_conditions_own(data):
    values = {"friction": st.sampled_from([0.3, 1.0]), "population": st.sampled_from([8, 9])}
    own = st.fixed_dictionaries({}, optional=values | {"replicates": st.integers(1, 2)})
    rows = data.draw(st.lists(own, min_size=1, max_size=3))
    typed = {
        "study": "locomotion",
        "replicates": data.draw(st.integers(1, 2)),
        "settings": data.draw(st.fixed_dictionaries(values)),
        "conditions": [{"name": str(index)} | row for index, row in enumerate(rows)],
    }
    again = Definition.from_toml(Definition.parse(typed).to_toml()).to_dict()
    assert (again["conditions"], again["replicates"]) == (typed["conditions"], typed["replicates"])
    assert again["settings"].items() >= typed["settings"].items()


def test_a_robot_file_chooses_its_own_body_option():
    file = "body: {type: Core, children: {1: {type: ActiveHinge}}}"
    values = walkers({"name": "Mine", "robot_file": file}, {"name": "Control"}).to_dict()
    assert (values["settings"]["body"], values["conditions"][0]["body"]) == ("evolved", "file")


def test_a_shared_fault_is_reported_once():
    with pytest.raises(InputError) as caught:
        Definition.from_toml(FILE.replace("population = 100", "population = 0"))
    assert len(caught.value.problems) == 1


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"#" * (MAX_FILE_BYTES + 1), "larger than"),
        (FILE.encode("utf-16"), "save the file as UTF-8"),
    ],
    ids=["oversized", "utf-16"],
)
def test_an_unreadable_file_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        read(data)


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ([{"name": "A", "body_from": "B"}], "no condition has that name"),
        ([{"name": "A", "body_from": "A"}], "itself waits"),
        ([{"name": "A", "body_from": "B", "replicates": 2}, {"name": "B"}], "needs 2 champions"),
    ],
)
def test_a_founder_must_be_able_to_deliver(conditions, message):
    with pytest.raises(InputError, match=message):
        Definition.parse({"study": "grasping", "conditions": conditions})


NAMES = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=20)


@given(st.lists(NAMES.map("<{}>".format), min_size=1, max_size=4, unique=True), st.data())
def test_any_definition_survives_its_file(names, data):
    differences = st.fixed_dictionaries(
        {}, optional={"replicates": st.integers(1, 9), "friction": st.floats(0.1, 2)}
    )
    definition = walkers(
        *({"name": name} | data.draw(differences) for name in names), name=names[0]
    )
    assert Definition.from_toml(definition.to_toml()) == definition


def test_every_run_has_a_seed_of_its_own():
    definition = walkers()
    assert len({definition.run_seed(c, r) for c in range(7) for r in range(1, 101)}) == 700


def test_a_million_generations_keep_461_samples():
    assert sum(map(on_grid, range(999_999))) + 1 == 461


@given(st.integers(0, 10**7))
def test_the_next_sampled_generation_is_the_nearest_on_the_grid(generation):
    sampled = next_sampled(generation, 10**9)
    assert on_grid(sampled)
    assert sampled >= generation
    assert sampled == generation or next_sampled(generation + 1, 10**9) == sampled


def test_a_notebook_runs_a_founded_experiment_with_no_database():
    fixed, simple = runner.run(founded_grippers()).conditions
    assert (
        fixed.champions()[fixed.runs[0].id].genome["lengths"]
        == (simple.champions()[simple.runs[0].id].genome["lengths"])
    )
    assert fixed.runs[0].id != simple.runs[0].id

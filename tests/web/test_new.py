from dataclasses import replace
from itertools import product

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from experiments_app.forms.definition import DefinitionForm
from experiments_app.lab import catalog
from experiments_app.lab.definition import Definition
from experiments_app.models import Experiment
from tests.lab.locomotion.runs import WALKERS
from tests.support.definitions import grippers, walkers
from tests.support.work import finished

pytestmark = pytest.mark.django_db

TYPED = {
    "name": "Mine",
    "study": "locomotion",
    "seed": "3",
    "replicates": " 2 ",
    "settings.population": "8",
    "settings.feedback": "false",
    "conditions.0.name": "Plain",
    "conditions.10.name": "Learning",
    "conditions.10.learning_trials": "20",
    "conditions.10.replicates": "1",
}


def as_submitted(form):
    """What a browser would send for a form that nobody touched."""
    fields = [*form.head.values(), *form.main]
    fields += [field for group in form.folded.values() for field in group]
    fields += [field for each in form.conditions for field in (each.name, *each.overrides)]
    return {"study": form.study.name} | {field.name: field.value for field in fields}


def test_the_form_launches_conditions_times_replicates(signed_in, owner):
    response = signed_in.post("/new/", TYPED)
    experiment = Experiment.objects.get()
    plain, learning = experiment.definition().conditions
    assert response.url == experiment.get_absolute_url()
    assert (experiment.owner, experiment.seed, experiment.runs.count()) == (owner, 3, 3)
    assert (plain.settings.population, plain.settings.feedback) == (8, False)
    assert (plain.settings.learning_trials, learning.settings.learning_trials) == (0, 20)


@pytest.mark.parametrize("key", catalog.presets())
def test_an_untouched_preset_launches_that_preset(signed_in, key):
    form = signed_in.get("/new/", {"preset": key}).context["form"]
    signed_in.post("/new/", as_submitted(form))
    preset = replace(Definition.from_preset(key), seed=int(form.head["seed"].value))
    assert Experiment.objects.get().definition() == preset


@pytest.mark.parametrize(
    ("field", "typed", "message"),
    [
        ("settings.population", "lots", "Population: should be a valid integer"),
        ("settings.population", "", "Population: should be a valid integer"),
        ("settings.generations", "999999999", "Generations: should be less than or equal to"),
        ("settings.trial_seconds", "nan", "Trial length: should be a finite number"),
        ("settings.genotype_file", "C C flap", "line 1"),
        ("conditions.10.learning_trials", "-1", "Condition 2, Learning trials: should be greater"),
        ("conditions.10.name", "Plain", "Condition 2, Name: “Plain” is used twice"),
        ("name", " ", "Name: should not be empty"),
    ],
)
def test_a_bad_value_is_named_and_everything_typed_is_kept(signed_in, field, typed, message):
    response = signed_in.post("/new/", TYPED | {field: typed})
    kept = as_submitted(response.context["form"])
    assert response.status_code == 400
    assert message in response.text
    assert 'aria-invalid="true"' in response.text
    assert not Experiment.objects.exists()
    for name, value in (TYPED | {field: typed}).items():
        assert kept[name.replace(".10.", ".1.")] == value


def test_seven_lengths_may_be_typed_with_commas_or_spaces(signed_in):
    signed_in.post("/new/", {"study": "grasping", "settings.lengths": "1, 1.5 2,2.5; 3 0.5 1"})
    settings = Experiment.objects.get().conditions.get().settings
    assert settings.lengths == (1, 1.5, 2, 2.5, 3, 0.5, 1)


def test_the_estimate_gives_the_time_under_each_engine(signed_in):
    estimate = signed_in.post("/new/estimate", TYPED).json()
    assert estimate["size"] == "2 conditions, 3 runs"
    pytest.importorskip("pybullet")
    assert estimate["alternatives"][0].startswith("MuJoCo: about")


def test_a_definition_file_fills_the_form(signed_in):
    definition = grippers({"name": "Été"}, replicates=4)
    file = SimpleUploadedFile("mine.toml", b"\xef\xbb\xbf" + definition.to_toml().encode())
    assert (
        signed_in.post("/new/file", {"definition": file}).context["form"].definition == definition
    )


def test_a_bad_definition_file_is_named_with_its_line_and_the_form_is_kept(signed_in):
    file = SimpleUploadedFile("mine.toml", b'study = "grasping"\nseed =')
    response = signed_in.post("/new/file", TYPED | {"definition": file})
    assert "mine.toml: not valid TOML" in response.text
    assert as_submitted(response.context["form"])["conditions.1.learning_trials"] == "20"


def test_a_clone_has_the_same_definition_but_for_its_seed(signed_in, owner):
    original = finished(grippers({"name": "A"}, {"name": "B", "rules": "as-written"}), owner)
    page = signed_in.get(f"/experiments/{original.pk}/clone/")
    signed_in.post("/new/", as_submitted(page.context["form"]))
    clone = Experiment.objects.first().definition()
    assert clone.seed != original.seed
    assert replace(clone, seed=original.seed) == original.definition().renamed("Grippers (copy)")
    assert f'data-sets="{original.seed}"' in page.text


def test_each_form_and_preset_button_draws_its_own_seed(signed_in):
    shown = {signed_in.get("/new/").context["form"].definition.seed for _ in range(2)}
    for _ in range(2):
        signed_in.post("/new/", {"preset": "grippers-quick"})
    assert len({1, *shown, *Experiment.objects.values_list("seed", flat=True)}) == 5


def test_all_mistakes_are_named_in_one_round(signed_in):
    mistakes = {
        "name": "",
        "seed": "-1",
        "settings.population": "lots",
        "settings.selection": "afpo",
        "settings.offspring": "1",
        "conditions.0.replicates": "0",
        "conditions.10.learning_trials": "-1",
        "conditions.10.name": "Plain",
    }
    problems = signed_in.post("/new/", TYPED | mistakes).context["form"].problems
    assert sorted(problem.partition(":")[0] for problem in problems) == [
        "Condition 1, Replicates",
        "Condition 2, Learning trials",
        "Condition 2, Name",
        "Name",
        "Offspring",
        "Population",
        "Seed",
    ]


@pytest.mark.parametrize("friction", ["0.3", "0.38"])
def test_a_condition_is_blamed_for_what_its_own_tilt_causes(signed_in, friction):
    steep = {"conditions.10.terrain": "tilted", "conditions.10.tilt_degrees": "20"}
    response = signed_in.post("/new/", TYPED | steep | {"settings.friction": friction})
    form = response.context["form"]
    assert form.conditions[1].error.startswith("Friction: should be")
    assert not any(field.error for field in form.shared)


def test_a_fitness_function_that_is_not_installed_is_refused_at_once(signed_in):
    response = signed_in.post("/new/", TYPED | {"settings.fitness_function": "steady"})
    assert "no fitness function “steady” is installed" in response.text
    assert not Experiment.objects.exists()


def test_the_form_says_how_many_replicates_a_design_needs(signed_in):
    eight = {f"conditions.{i}.name": f"C{i}" for i in range(8)} | {"study": "grasping"}
    advice = [
        signed_in.post("/new/estimate", eight | {"replicates": runs}).json()["advice"]
        for runs in (6, 7)
    ]
    assert "8 conditions needs at least 7 replicates" in advice[0]
    assert advice[1] == ""


def test_the_form_shows_what_a_genotype_grows_into_and_where_the_cap_cuts_it(signed_in):
    file = {"settings.genotype_file": WALKERS[-1]["genotype"], "conditions.0.max_modules": "20"}
    cut, whole = signed_in.post("/new/estimate", TYPED | file).json()["previews"]
    size = whole["summary"].split()[1].rstrip(".")
    assert (cut["conditions"], whole["conditions"], whole["warning"]) == ([0], [1], "")
    assert cut["summary"].startswith("Modules: 20.")
    assert f"would grow to {size} modules" in cut["warning"]
    assert cut["picture"] != whole["picture"]


@pytest.mark.parametrize("definition", [walkers(), grippers()])
def test_a_robot_starts_new_experiments_that_run(signed_in, owner, definition):
    run = finished(definition, owner).runs.get()
    page = f"/experiments/{run.experiment_id}/runs/{run.pk}/robots/{run.champion}/"
    sequels = signed_in.get(page).context["sequels"]
    assert sequels
    for label in sequels:
        form = signed_in.get(f"{page}sequel/", {"as": label}).context["form"]
        assert signed_in.post("/new/", as_submitted(form)).status_code == 302


def test_a_named_body_is_shown_under_its_name(signed_in):
    named = {"settings.body": "spider"}
    (shown,) = signed_in.post("/new/estimate", TYPED | named).json()["previews"]
    assert (shown["key"], shown["summary"]) == ("body", "Modules: 17. Hinges: 8.")


@pytest.mark.parametrize(
    ("kit", "encoding"),
    [("robogen", "lsystem"), *product(["robogen", "revolve2"], ["tree", "cppn"])],
)
def test_a_body_that_is_fixed_leaves_nothing_of_its_encoding_behind(kit, encoding):
    evolved = walkers(kit=kit, encoding=encoding).conditions[0].settings
    fixed = evolved.stored(evolved.model_dump() | {"body": "spider"}).without_inert()
    values = {"study": "locomotion", "settings": fixed.model_dump(mode="json")}
    assert DefinitionForm(values).problems == []

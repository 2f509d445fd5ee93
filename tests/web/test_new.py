import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from experiments_app.lab import catalog
from experiments_app.lab.definition import Definition
from experiments_app.models import Experiment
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
    assert Experiment.objects.get().definition() == Definition.from_preset(key)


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
    assert estimate["alternatives"][0].startswith("MuJoCo: about")


def test_a_definition_file_fills_the_form(signed_in):
    definition = grippers({"name": "Été"}, replicates=4)
    file = SimpleUploadedFile("mine.toml", b"\xef\xbb\xbf" + definition.to_toml().encode())
    assert (
        signed_in.post("/new/file", {"definition": file}).context["form"].definition == definition
    )


def test_a_bad_definition_file_is_named_with_its_line(signed_in):
    file = SimpleUploadedFile("mine.toml", b'study = "grasping"\nseed =')
    text = signed_in.post("/new/file", {"definition": file}, follow=True).text
    assert "mine.toml: not valid TOML" in text


def test_a_clone_has_the_same_definition(signed_in, owner):
    original = finished(grippers({"name": "A"}, {"name": "B", "rules": "as-written"}), owner)
    form = signed_in.get(f"/experiments/{original.pk}/clone/").context["form"]
    signed_in.post("/new/", as_submitted(form))
    assert Experiment.objects.first().definition() == original.definition().renamed(
        "Grippers (copy)"
    )


@pytest.mark.parametrize("definition", [walkers(), grippers()])
def test_a_robot_starts_new_experiments_that_run(signed_in, owner, definition):
    run = finished(definition, owner).runs.get()
    page = f"/experiments/{run.experiment_id}/runs/{run.pk}/robots/{run.champion}/"
    sequels = signed_in.get(page).context["sequels"]
    assert sequels
    for label in sequels:
        form = signed_in.get(f"{page}sequel/", {"as": label}).context["form"]
        assert signed_in.post("/new/", as_submitted(form)).status_code == 302

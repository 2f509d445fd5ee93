"""What was typed as shared, and what as a condition's own, stays so wherever it goes."""

import io
import tomllib

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from experiments_app.exchange.archive import archive_of, import_archive
from experiments_app.execution import control
from experiments_app.execution.launch import grow, launch, take_back
from experiments_app.models import Experiment
from tests.support.definitions import grippers, walkers
from tests.support.people import bearer
from tests.support.work import sweep_all

SLIPPERY = {"name": "Slippery", "friction": 0.3}


def design(values):
    shared = {key: values["settings"][key] for key in ("friction", "generations")}
    return values["replicates"], shared, values["conditions"]


def stored(experiment):
    return design(Experiment.objects.get(pk=experiment.pk).definition().to_dict())


@pytest.mark.parametrize(
    "conditions",
    [
        [SLIPPERY],
        [SLIPPERY, {"name": "Control"}],
        [SLIPPERY, {"name": "Said twice", "friction": 0.9, "replicates": 2}],
    ],
)
def test_downloads_the_api_links_and_archives_keep_the_design(signed_in, owner, conditions):
    experiment = launch(walkers(*conditions, friction=0.9, replicates=2), owner)
    typed = (2, {"friction": 0.9, "generations": 3}, conditions)

    def downloaded(base):
        text = signed_in.get(f"{base}download/definition.toml").getvalue().decode()
        return design(tomllib.loads(text))

    assert downloaded(experiment.get_absolute_url()) == typed
    assert downloaded(experiment.links.create(blind=True).get_absolute_url()) == typed
    reply = signed_in.get(f"/api/experiments/{experiment.pk}", headers=bearer(owner))
    assert design(reply.json()["definition"]) == typed
    clone = signed_in.get(f"{experiment.get_absolute_url()}clone/").text
    assert 'name="settings.friction" value="0.9"' in clone
    control.cancel(experiment, experiment.runs.all())
    assert stored(import_archive(io.BytesIO(b"".join(archive_of(experiment))), owner)) == typed


def test_a_blind_link_withholds_a_shared_name_that_no_condition_uses(client, owner):
    own = {"name": "A", "fitness_function": ""}
    experiment = launch(walkers(own, fitness_function="by_an_author"), owner)
    assert "by_an_author" in experiment.definition().to_toml()
    link = experiment.links.create(blind=True)
    assert "by_an_author" not in client.get(f"{link.get_absolute_url()}definition/").text


def test_growing_keeps_the_design_and_taking_back_restores_it(owner):
    experiment = launch(walkers(SLIPPERY, {"name": "Control"}, friction=0.9), owner)
    first = stored(experiment)
    grow(experiment, experiment.conditions.all(), replicates=1, generations=5)
    second = stored(experiment)
    assert second == (2, {"friction": 0.9, "generations": 5}, first[2])
    grow(experiment, experiment.conditions.filter(name="Slippery"), replicates=1, generations=8)
    longer = SLIPPERY | {"replicates": 3, "generations": 8}
    assert stored(experiment) == (*second[:2], [longer, {"name": "Control"}])
    for expected in (second, first):
        take_back(experiment)
        sweep_all()
        assert stored(experiment) == expected


@pytest.mark.django_db(transaction=True)
def test_experiments_of_the_first_schema_open_and_only_unfinished_commands_continue():
    def migrate(targets):
        return MigrationExecutor(connection).migrate(targets).apps

    latest = MigrationExecutor(connection).loader.graph.leaf_nodes()
    definition = grippers({"name": "A"}, {"name": "B", "population": 50}, {"name": "C"})
    try:
        old = migrate([("experiments_app", "0001_initial")])
        for status in ("finished", "running"):
            experiment = old.get_model("experiments_app", "Experiment").objects.create(
                name=definition.name, study_name="grasping", seed=1, command_line_key=status
            )
            for position, each in enumerate(definition.conditions):
                values = each.settings.model_dump(mode="json")
                condition = experiment.conditions.create(
                    position=position, name=each.name, replicates=1, values=values
                )
                experiment.runs.create(
                    condition=condition, replicate=1, seed=1, software={}, status=status
                )
    finally:
        migrate(latest)
    assert [each.command_line_key for each in Experiment.objects.all()] == ["running", ""]
    assert Experiment.objects.first().definition().to_toml() == definition.to_toml()

from typing import Any

import django.db.models.deletion
from django.db import migrations, models

import experiments_app.models.fields


def close_finished_commands(apps: Any, schema_editor: Any) -> None:
    """A key now means that `evosite run` has yet to export; it used to stay for good."""
    experiments = apps.get_model("experiments_app", "Experiment").objects
    still_open = ("queued", "running", "paused", "failed")
    experiments.exclude(runs__status__in=still_open).update(command_line_key="")


class Migration(migrations.Migration):
    dependencies = [
        ("experiments_app", "0002_forms_and_reset_links"),
    ]

    operations = [
        migrations.CreateModel(
            name="Ending",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("generations", models.BigIntegerField()),
                ("counters", experiments_app.models.fields.ExactJSONField()),
                ("snapshot", experiments_app.models.fields.ExactJSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Extension",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("before", experiments_app.models.fields.ExactJSONField()),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="experiment",
            name="discard_at",
            field=models.DateTimeField(db_index=True, editable=False, null=True),
        ),
        migrations.AddField(
            model_name="experiment",
            name="edition",
            field=models.BigIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="experiment",
            name="exported",
            field=experiments_app.models.fields.ExactJSONField(default=list, editable=False),
        ),
        migrations.AddField(
            model_name="run",
            name="rewinding",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("rewinding", True)), fields=["experiment"], name="run_rewinding"
            ),
        ),
        migrations.AddField(
            model_name="ending",
            name="run",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="endings",
                to="experiments_app.run",
            ),
        ),
        migrations.AddField(
            model_name="extension",
            name="experiment",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="extensions",
                to="experiments_app.experiment",
            ),
        ),
        migrations.AddConstraint(
            model_name="ending",
            constraint=models.UniqueConstraint(fields=("run", "generations"), name="ending_once"),
        ),
        migrations.RunPython(close_finished_commands, migrations.RunPython.noop),
    ]

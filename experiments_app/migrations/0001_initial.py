import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import experiments_app.models.fields
import experiments_app.models.people


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("replicate", models.PositiveIntegerField()),
                ("seed", models.BigIntegerField()),
                ("software", experiments_app.models.fields.ExactJSONField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "queued"),
                            ("running", "running"),
                            ("paused", "paused"),
                            ("finished", "finished"),
                            ("failed", "failed"),
                            ("cancelled", "cancelled"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("step", models.BigIntegerField(default=0)),
                ("progress", models.FloatField(default=0)),
                ("generations", models.BigIntegerField(default=0)),
                ("robots", models.BigIntegerField(default=0)),
                ("trials", models.BigIntegerField(default=0)),
                ("simulations", models.BigIntegerField(default=0)),
                ("cpu_seconds", models.FloatField(default=0)),
                ("trial_seconds", models.FloatField(default=0)),
                ("champion", models.BigIntegerField(null=True)),
                ("score", models.FloatField(null=True)),
                ("headline", models.FloatField(null=True)),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="dependents",
                        to="experiments_app.run",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Condition",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("name", models.CharField(max_length=200)),
                ("replicates", models.PositiveIntegerField()),
                ("values", experiments_app.models.fields.ExactJSONField()),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="Experiment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("notes", models.TextField(blank=True)),
                ("study_name", models.CharField(editable=False, max_length=40)),
                ("seed", models.BigIntegerField(editable=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("command_line_key", models.CharField(blank=True, editable=False, max_length=64)),
                ("revision", models.BigIntegerField(default=0, editable=False)),
                ("access_revision", models.BigIntegerField(default=0, editable=False)),
                ("usage", models.FloatField(default=0, editable=False)),
                ("usage_at", models.FloatField(default=0, editable=False)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="experiments",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=experiments_app.models.people.new_token,
                        editable=False,
                        max_length=64,
                        unique=True,
                    ),
                ),
                ("first_account", models.BooleanField(default=False, editable=False)),
                ("label", models.CharField(blank=True, max_length=100)),
                ("uses_left", models.PositiveIntegerField(default=1)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("expires", models.DateTimeField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="WorkerStatus",
            fields=[
                ("name", models.CharField(max_length=300, primary_key=True, serialize=False)),
                ("started", models.DateTimeField(auto_now_add=True)),
                ("seen", models.DateTimeField()),
                ("dedicated_to", models.BigIntegerField(null=True)),
                ("declined", experiments_app.models.fields.ExactJSONField(default=dict)),
            ],
            options={
                "verbose_name_plural": "worker statuses",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("last_used", models.DateTimeField(editable=False, null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "API token",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Checkpoint",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="experiments_app.run",
                    ),
                ),
                ("state", experiments_app.models.fields.ExactJSONField()),
                ("front", experiments_app.models.fields.ExactJSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Samples",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="experiments_app.run",
                    ),
                ),
                ("columns", experiments_app.models.fields.ExactJSONField()),
                ("values", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.BigIntegerField()),
                ("kind", models.CharField(max_length=40)),
                ("options", models.CharField(default="{}", max_length=1000)),
                ("asked_by", models.CharField(blank=True, max_length=40)),
                ("asked", models.DateTimeField(auto_now_add=True)),
                ("error", models.TextField(blank=True)),
                ("data", experiments_app.models.fields.ExactJSONField(null=True)),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="experiments_app.run",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="run",
            name="condition",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="runs",
                to="experiments_app.condition",
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="experiment",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="runs",
                to="experiments_app.experiment",
            ),
        ),
        migrations.AddField(
            model_name="condition",
            name="experiment",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="conditions",
                to="experiments_app.experiment",
            ),
        ),
        migrations.CreateModel(
            name="Comment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("signature", models.CharField(max_length=150)),
                ("text", models.TextField()),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "experiment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="comments",
                        to="experiments_app.experiment",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Individual",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.BigIntegerField()),
                ("born", models.BigIntegerField()),
                ("died", models.BigIntegerField(null=True)),
                ("score", models.FloatField(null=True)),
                ("parents", experiments_app.models.fields.ExactJSONField()),
                ("note", models.TextField(blank=True)),
                ("metrics", experiments_app.models.fields.ExactJSONField()),
                ("genome", experiments_app.models.fields.ExactJSONField()),
                ("learned", experiments_app.models.fields.ExactJSONField(null=True)),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="individuals",
                        to="experiments_app.run",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("work", "Work"),
                            ("advance", "Advance"),
                            ("question", "Question"),
                        ],
                        max_length=10,
                    ),
                ),
                ("software", models.CharField(max_length=400)),
                ("rank", models.FloatField()),
                ("ready", models.BooleanField(default=True)),
                ("done", models.BooleanField(default=False)),
                ("share", models.FloatField(default=0)),
                ("fraction", models.FloatField(default=0)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("lease", models.UUIDField(null=True)),
                ("lease_until", models.DateTimeField(null=True)),
                ("worker", models.CharField(blank=True, max_length=300)),
                ("data", experiments_app.models.fields.ExactJSONField(null=True)),
                (
                    "answer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="experiments_app.answer",
                    ),
                ),
                (
                    "experiment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="experiments_app.experiment",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="experiments_app.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("role", models.PositiveSmallIntegerField(choices=[(2, "Viewer"), (3, "Editor")])),
                (
                    "experiment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="experiments_app.experiment",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ShareLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=experiments_app.models.people.new_token,
                        editable=False,
                        max_length=64,
                        unique=True,
                    ),
                ),
                ("label", models.CharField(blank=True, max_length=100)),
                ("blind", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("expires", models.DateTimeField(blank=True, null=True)),
                (
                    "experiment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="experiments_app.experiment",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(fields=["asked_by", "asked"], name="experiments_asked_b_ea6d89_idx"),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(
                fields=("run", "number", "kind", "options"), name="answer_once"
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                fields=["status", "experiment"], name="experiments_status_88fba3_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                fields=("condition", "replicate"), name="run_replicate"
            ),
        ),
        migrations.AddConstraint(
            model_name="condition",
            constraint=models.UniqueConstraint(
                fields=("experiment", "position"), name="condition_position"
            ),
        ),
        migrations.AddConstraint(
            model_name="individual",
            constraint=models.UniqueConstraint(fields=("run", "number"), name="individual_number"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("ready", True)),
                fields=["experiment", "rank", "id", "lease_until", "software"],
                name="job_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["experiment"], name="experiments_experim_be780b_idx"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("experiment", "user"), name="member_once"),
        ),
    ]

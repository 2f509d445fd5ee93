import django.db.models.deletion
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models


def drop_owners_from_members(apps: Apps, _: object) -> None:
    """Handing an experiment to one of its collaborators used to leave them listed as both."""
    memberships = apps.get_model("experiments_app", "Membership").objects
    memberships.filter(user=models.F("experiment__owner")).delete()


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("experiments_app", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ResetLink",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("salt", models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("answer", models.BinaryField(default=b"")),
                ("browser", models.CharField(blank=True, max_length=64)),
                ("expires", models.DateTimeField()),
            ],
        ),
        migrations.RunPython(drop_owners_from_members, migrations.RunPython.noop),
    ]

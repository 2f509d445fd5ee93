from django.db import migrations

import experiments_app.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("experiments_app", "0003_take_back_and_sweep"),
    ]

    operations = [
        migrations.AddField(
            model_name="condition",
            name="own",
            field=experiments_app.models.fields.ExactJSONField(default=list),
        ),
        migrations.AddField(
            model_name="experiment",
            name="overridden",
            field=experiments_app.models.fields.ExactJSONField(default=dict, editable=False),
        ),
    ]

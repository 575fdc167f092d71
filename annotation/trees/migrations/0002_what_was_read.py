from typing import Any

from django.db import migrations, models


def find_chosen_snapshots(apps: Any, schema_editor: Any) -> None:
    """A snapshot was chosen, and not only cited, if nothing was read yet or the dataset had already moved on."""
    edits = apps.get_model("history", "Edit").objects.filter(
        dataset=models.OuterRef("layer__dataset"),
        number__gt=models.OuterRef("revision"),
        created__lt=models.OuterRef("created"),
    )
    analyses = apps.get_model("trees", "Analysis").objects
    chosen = analyses.filter(models.Q(revision=None) | models.Exists(edits), snapshot__isnull=False)
    analyses.filter(pk__in=list(chosen.values_list("pk", flat=True))).update(from_snapshot=True)


class Migration(migrations.Migration):
    dependencies = [("history", "0001_initial"), ("trees", "0001_initial")]

    operations = [
        migrations.AddField("analysis", "from_snapshot", models.BooleanField(default=False)),
        migrations.AddField("analysis", "proposals", models.JSONField(default=dict)),
        migrations.AddField("material", "morphemes", models.JSONField(default=dict)),
        migrations.RunPython(find_chosen_snapshots, migrations.RunPython.noop),
    ]

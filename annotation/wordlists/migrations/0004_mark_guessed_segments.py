from typing import Any

from django.db import migrations


def mark_guessed(apps: Any, schema_editor: Any) -> None:
    """A CLDF upload has recorded each form whose Segments cell was empty, with the segments that it was given."""
    alias = schema_editor.connection.alias
    forms = apps.get_model("wordlists", "Form").objects.using(alias)
    for origin in apps.get_model("wordlists", "Origin").objects.using(alias).iterator(1):
        cldf = origin.carried.get("cldf", {})
        cells = cldf.get("spellings", {}).get("FormTable", {}).get("segments", {}).get("cells", {})
        aligned = set(cldf.get("aligned_unsegmented", ()))
        given = {name: ours for name, (ours, theirs) in cells.items() if not theirs.strip() and name not in aligned}
        uploaded = forms.filter(dataset=origin.dataset_id, created_in=0)
        if 0 < len(given) < uploaded.count():
            rows = uploaded.filter(language__profile=[]).values_list("pk", "identifier", "segments")
            forms.filter(pk__in=[pk for pk, name, segments in rows if given.get(name) == segments]).update(guessed=True)


class Migration(migrations.Migration):
    dependencies = [("wordlists", "0003_form_guessed_and_stale")]

    operations = [migrations.RunPython(mark_guessed, migrations.RunPython.noop)]

"""Datasets, their words and their history."""

from annotation.access.models import Role
from tests import site
from tests.api import Api


def test_a_dataset_is_described_renamed_and_deleted(judged_api, judged):
    site.add_member(judged, "student", Role.VIEWER)
    described = judged_api.patch("", name="Renamed")
    expected = {"name": "Renamed", "role": "owner", "languages": 6, "concepts": 5, "forms": 30, "reviewed": 5}
    assert described.items() >= expected.items()
    assert [row["role"] for row in judged_api.rows("/datasets/")] == ["owner"]
    assert [layer["kind"] for layer in judged_api.rows("layers/")] == ["team"]
    judged_api.delete("")
    assert judged_api.rows("/datasets/") == []


def test_a_word_is_added_under_a_new_language_and_concept(api):
    language = api.post("languages/", 201, name="Frisian", glottocode="west2354")
    concept = api.post("concepts/", 201, name="sun")
    form = api.post("forms/", 201, language=language["id"], concept=concept["id"], text="sɪnə")
    assert form["segments"] == ["s", "ɪ", "n", "ə"]
    assert api.rows("forms/", language=language["id"]) == api.rows("forms/", text="sɪnə") == [form]
    language = api.patch(f"languages/{language['id']}/", version=language["version"], group="Germanic")
    concept = api.patch(f"concepts/{concept['id']}/", version=concept["version"], concepticon_id="1343")
    assert api.rows("languages/", group="Germanic") == [language] == [api.get(f"languages/{language['id']}/")]
    assert api.rows("concepts/", concepticon_id="1343") == [concept] == [api.get(f"concepts/{concept['id']}/")]
    api.delete(f"concepts/{concept['id']}/", version=concept["version"])
    api.delete(f"languages/{language['id']}/", version=language["version"])
    api.get(f"forms/{form['id']}/", 404)


def test_languages_are_ordered_from_the_order_that_was_read(api):
    before = api.get("languages/order/")
    after = api.put("languages/order/", order=before["order"][::-1], revision=before["revision"])
    assert after["order"] == before["order"][::-1]
    assert api.put("languages/order/", 409, **before)["current"] == after


def test_the_history_tells_what_changed_and_what_was_undone(api):
    first, second, *_ = api.rows("forms/")
    api.patch(f"forms/{first['id']}/", version=0, note="checked")
    api.patch(f"forms/{second['id']}/", version=0, note="also")
    assert (api.post("undo/"), api.post("redo/")) == ({"edit": 3}, {"edit": 4})
    assert [(e["number"], e["undoes"], e["undone_by"]) for e in api.rows("edits/", after=1)] == [
        (4, 3, None),
        (3, 2, 4),
        (2, None, 3),
    ]
    assert api.rows("edits/", subject="word", id=first["id"]) == [api.get("edits/1/")]
    change = {"table": "form", "id": first["id"], "before": {"note": ""}, "after": {"note": "checked"}}
    assert api.rows("edits/1/changes/") == [change]


def test_undoing_the_edit_of_another_takes_a_curator(api, scope):
    api.post("languages/", name="Frisian")
    Api(site.add_member(scope, "student", Role.ANNOTATOR)).post("edits/1/undo/", 403)
    Api(site.add_member(scope, "leader", Role.CURATOR)).post("edits/1/undo/")
    assert api.rows("languages/", name="Frisian") == []


def test_a_word_is_restored_unless_it_has_changed_since(api):
    form = api.rows("forms/")[0]
    word = {"subject": "word", "id": form["id"], "edit": 0}
    api.patch(f"forms/{form['id']}/", version=0, note="wrong")
    assert [change["after"] for change in api.rows("restore/", **word)] == [{"note": ""}]
    api.post("restore/", 409, **word, revision=0)
    api.post("restore/", 400, id=form["id"], edit=0, revision=1)
    api.post("restore/", **word, revision=1)
    assert api.get(f"forms/{form['id']}/")["note"] == ""

"""Uploads, imports, exports, snapshots and profiles."""

from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.exchange.exports import EXPORT_FORMATS
from engine.formats import read_bytes
from tests import site

NEWER = "Language,Concept,Form,Cognate class\nFrisian,hand,hɔːn,1\nDutch,hand,hɑnt,1\n"


def file(text, name="words.csv"):
    return SimpleUploadedFile(name, text.encode())


def test_a_dataset_says_so_while_it_is_being_imported(api):
    started = api.post("/datasets/", 201, file=file(NEWER), name="Mine")
    dataset = f"/datasets/{started['id']}/"
    assert not api.get(dataset)["ready"]
    assert "still being imported" in api.get(f"{dataset}forms/", 409)["detail"]
    site.finish_jobs()
    assert api.get(f"/jobs/{started['job']}/").items() >= {"state": "done", "progress": 1, "error": ""}.items()
    assert (api.get(dataset)["name"], api.get(f"{dataset}judgments/")["count"]) == ("Mine", 2)


def test_a_bad_file_fails_its_job_and_leaves_no_dataset(api):
    started = api.post("/datasets/", file=file("not a zip", "words.zip"))
    site.finish_jobs()
    (job,) = api.rows("/jobs/", state="failed")
    assert (job["id"], job["dataset"]) == (started["job"], None)
    assert job["error"]
    api.get(f"/datasets/{started['id']}/", 404)


def test_a_cancelled_upload_leaves_no_dataset(api):
    started = api.post("/datasets/demo/")
    assert api.post(f"/jobs/{started['job']}/cancel/")["state"] == "cancelled"
    api.get(f"/datasets/{started['id']}/", 404)


def test_a_preview_takes_corrections_of_columns_and_stores_nothing(api):
    table = "Sprache,Bedeutung,Wort\nA,hand,mano\nB,hand,man\n"
    corrections = {"layout": "long", "column": ["1=language", "2=concept", "3=form"]}
    preview = api.post("/datasets/preview/", file=file(table), **corrections)
    assert preview["counts"].items() >= {"languages": 2, "concepts": 1, "words": 2, "loans": 0}.items()
    assert api.post("/datasets/preview/", file=file("a,b\n1,2\n"), layout="long")["error"]
    assert "column.0" in api.post("/datasets/preview/", 400, file=file(table), column=["1=tongue"])["invalid"]
    assert "detect" in api.post("/datasets/", 400, file=file(table), detect=0)["invalid"]
    assert api.get("/datasets/")["count"] == 1


def test_a_newer_file_adds_words_and_keeps_every_judgment(judged_api):
    api, before = judged_api, judged_api.rows("judgments/")
    differences = api.post("imports/preview/", file=file(NEWER))
    assert (differences["new_languages"], differences["unchanged"]) == (["Frisian"], 1)
    job = api.post("imports/", 201, file=file(NEWER), words_revision=differences["words_revision"])["job"]
    site.finish_jobs()
    assert api.get(f"/jobs/{job}/")["result"]["edit"] == 1
    assert (api.get("forms/")["count"], api.rows("judgments/")) == (31, before)
    assert api.get("judgments/", layer=api.rows("layers/")[-1]["id"])["count"] == 2


def test_every_format_is_exported_whatever_the_client_accepts(judged_api):
    for name in EXPORT_FORMATS:
        response = judged_api.send("get", f"export/{name}/", headers={"Accept": "application/zip"})
        assert response.status_code == 200
        assert response["Content-Disposition"].startswith("attachment")
    assert "cldf" in judged_api.get("export/docx/", 404)["detail"]


def test_a_snapshot_is_exported_as_it_was(judged_api):
    snapshot = judged_api.post("snapshots/", 201, name="Submitted")
    assert judged_api.rows("snapshots/") == [snapshot] == [judged_api.get(f"snapshots/{snapshot['id']}/")]
    judged_api.delete(f"forms/{judged_api.rows('forms/')[0]['id']}/", version=0)
    exports = [judged_api.get("export/tsv/", snapshot=snapshot["id"]), judged_api.get("export/tsv/")]
    assert [len(read_bytes(content, "words.tsv").wordlist.forms) for content in exports] == [30, 29]


def test_a_profile_is_tried_saved_and_passed_on_as_a_file(api):
    italian, spanish = (
        f"languages/{api.rows('languages/', name=name)[0]['id']}/profile/" for name in site.LANGUAGES[4:]
    )
    assert not api.get(italian)["saved"]
    rules = [{"grapheme": "kw", "sounds": ["kʷ"]}]
    assert [word["after"] for word in api.post(f"{italian}preview/", rules=rules)["words"]] == [["a", "kʷ", "a"]]
    assert api.put(italian, version=0, rules=rules) == {"changed": 1}
    api.put(italian, 409, version=0, rules=[])
    api.put(f"{spanish}file/", version=0, file=SimpleUploadedFile("profile.tsv", api.get(f"{italian}file/")))
    assert api.get(spanish)["rules"] == rules


def test_unknown_sounds_lead_to_their_words(api):
    form = api.rows("forms/")[0]
    api.patch(f"forms/{form['id']}/", version=0, segments=["t", "☃"])
    (unknown,) = api.rows("unknown-sounds/")
    assert (unknown["sound"], [word["id"] for word in unknown["forms"]]) == ("☃", [form["id"]])

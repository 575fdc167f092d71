"""What holds for every operation."""

import json
import threading
from importlib.resources import files

import jsonschema_rs
import pytest
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from drf_spectacular.drainage import GENERATOR_STATS

from annotation.access.models import Role
from annotation.accounts.models import User
from annotation.api import media
from annotation.api.authentication import JobLimit, RequestLimit
from annotation.jobs import services
from annotation.wordlists.models import Dataset
from tests import site
from tests.api import Api

TABLE = b"Language,Concept,Form\nA,hand,mano\nB,hand,man\n"


def upload(api, key, content=TABLE):
    file = SimpleUploadedFile("words.csv", content)
    return api.send("post", "/datasets/", {"file": file}, headers={"Idempotency-Key": key})


def test_a_session_is_no_token(signed_in):
    response = signed_in.get("/api/v1/datasets/")
    assert (response.status_code, response.json()["code"]) == (401, "unauthenticated")
    assert response["WWW-Authenticate"] == "Token"


def test_a_token_stops_working_when_it_is_revoked(api):
    assert api.get("/me/")["username"] == "owner"
    (token,) = api.rows("/me/tokens/")
    assert token["last_used"] is not None
    api.delete(f"/me/tokens/{token['id']}/")
    assert "revoked" in api.get("/me/", 401)["detail"]


def test_the_tokens_of_a_closed_account_stop_working(api):
    User.objects.update(is_active=False)
    api.get("/me/", 401)


def test_nobody_revokes_the_token_of_another(api, scope):
    (token,) = api.rows("/me/tokens/")
    Api(site.add_member(scope, "other", Role.OWNER)).delete(f"/me/tokens/{token['id']}/", 404)


def test_a_read_only_token_reads_and_writes_nothing(scope):
    api = Api(scope, read_only=True)
    assert api.get("forms/")["count"] == 30
    assert api.post("languages/", 403, name="Frisian")["detail"] == "This token is read-only."
    api.delete("", 403)
    assert upload(api, "key").status_code == 403


def test_a_layer_that_is_oddly_written_never_falls_back_to_the_teams(api):
    api.post("languages/?layer=999.0", 400, name="Frisian")


def test_a_dataset_does_not_exist_for_a_stranger(scope):
    stranger = Api(site.make_dataset(site.make_user("stranger"), site.small_wordlist()))
    assert scope.dataset.pk not in [dataset["id"] for dataset in stranger.rows("/datasets/")]
    assert stranger.get(f"/datasets/{scope.dataset.pk}/export/tsv/", 404) == stranger.get("/datasets/9999/", 404)
    stranger.get(f"forms/{scope.dataset.forms.first().pk}/", 404)
    stranger.get("forms/", 404, layer=scope.layer.pk)


def test_paging_neither_skips_nor_repeats_when_rows_go_in_between(api):
    everything = api.rows("forms/")
    page = api.get("forms/", limit=7)
    seen = page["results"]
    api.delete(f"forms/{seen[0]['id']}/", version=0)
    while page["next"]:
        page = api.client.get(page["next"]).json()
        seen += page["results"]
    assert seen == everything


@pytest.mark.parametrize("path", ["sheets/", "edits/"])
def test_lists_and_newest_first_rows_are_paged_too(api, path):
    for name in "ABCDE":
        api.post("languages/", name=name)
    page, seen = {"next": f"{api.base}{path}?limit=2"}, []
    while page["next"]:
        page = api.client.get(page["next"]).json()
        seen += page["results"]
    assert len(seen) == page["count"] == 5
    assert seen == api.rows(path)


@pytest.mark.parametrize(
    "query", [{"concpet": 1}, {"concept": "hand"}, {"concept": [1, 2]}, {"limit": 0}, {"layer": ""}, {"text": "a\0"}]
)
def test_a_wrong_parameter_is_named_and_not_ignored(api, query):
    assert list(api.get("forms/", 400, **query)["invalid"]) == list(query)


@pytest.mark.parametrize("fields", [{"note": 0}, {"doubt": "no"}, {"doubt": 1}, {"form": "1"}, {"sources": [2020]}])
def test_a_value_of_the_wrong_type_is_not_converted(api, fields):
    assert list(api.post("judgments/", 400, **{"form": 1, "new_set": "a"} | fields)["invalid"]) == list(fields)


def test_an_error_names_its_place_in_a_nested_body(api):
    refusal = api.post("judgments/bulk/", 400, add=[{"form": 1, "new_set": "a"}, {"form": 2, "span": [0, "x"]}])
    assert refusal["invalid"] == {"add.1.span.1": "A valid integer is required."}


@pytest.mark.parametrize(
    ("body", "media_type", "status"),
    [
        (b"{", "application/json", 400),
        (b"[]", "application/json", 400),
        (b"null", "application/json", 400),
        (b'{"name": "\\ud800"}', "application/json", 400),
        (b"Frisian", "text/plain", 415),
        (b" " * (2**20 + 1), "application/json", 413),
    ],
    ids=["cut off", "list", "null", "half a character", "text", "too large"],
)
def test_a_bad_body_is_refused_in_the_one_format(api, monkeypatch, body, media_type, status):
    monkeypatch.setattr(media, "MAX_JSON_MEGABYTES", 1)
    response = api.client.post(f"{api.base}languages/", body, content_type=media_type)
    assert response.status_code == status
    assert response.json().keys() >= {"code", "detail"}


def test_unknown_addresses_and_methods_are_refused_in_the_one_format(api):
    assert api.get("/no%0Athing/", 404)["code"] == "not_found"
    assert api.get(f"forms/{10**30}/", 404)["code"] == "not_found"
    assert api.put("forms/", 405)["code"] == "method_not_allowed"


def test_a_write_without_the_last_slash_stays_a_write(api):
    response = api.send("post", "languages", {"name": "Frisian"})
    assert (response.status_code, response["Location"]) == (308, f"{api.base}languages/")


def test_a_fault_of_the_server_keeps_its_details_to_the_log(api, monkeypatch, caplog):
    monkeypatch.setattr(services, "visible_jobs", lambda user: {}["secret"])
    api.client.raise_request_exception = False
    response = api.send("get", "/jobs/")
    assert (response.status_code, response.json()["code"]) == (500, "server_error")
    assert b"secret" not in response.content
    assert "secret" in caplog.text


def test_a_stale_write_gets_the_newer_state(api):
    form = api.rows("forms/")[0]
    newer = api.patch(f"forms/{form['id']}/", version=form["version"], note="first")
    refusal = api.patch(f"forms/{form['id']}/", 409, version=form["version"], note="second")
    assert refusal["current"] == newer == api.get(f"forms/{form['id']}/")
    api.delete(f"forms/{form['id']}/", 409, version=form["version"])
    assert "version" in api.patch(f"forms/{form['id']}/", 400, note="blindly")["invalid"]


def test_a_repeated_upload_makes_one_dataset(api):
    first, again = upload(api, "tonight"), upload(api, "tonight")
    assert (again.status_code, again.json()) == (201, first.json())
    assert (first["Idempotent-Replayed"], again["Idempotent-Replayed"]) == ("false", "true")
    site.finish_jobs()
    assert [api.get(f"/datasets/{row['id']}/")["forms"] for row in api.rows("/datasets/", name="words")] == [2]


def test_a_key_serves_one_request_of_one_user(api, scope):
    first = upload(api, "tonight")
    assert upload(api, "tonight", TABLE + b"C,hand,main\n").status_code == 409
    assert upload(Api(site.add_member(scope, "other", Role.VIEWER)), "tonight").json() != first.json()


def test_a_refused_write_leaves_its_key_unspent(api):
    key = {"Idempotency-Key": "key"}
    assert api.send("post", "languages/", {"name": "Dutch"}, headers=key).status_code == 400
    assert api.send("post", "languages/", {"name": "Frisian"}, headers=key).status_code == 201


def test_a_repeated_undo_takes_back_one_edit(api):
    for name in ("Frisian", "Faroese"):
        api.post("languages/", name=name)
    for _ in range(2):
        assert api.send("post", "undo/", headers={"Idempotency-Key": "key"}).json() == {"edit": 3}
    assert api.get("")["languages"] == 7


@pytest.mark.django_db(transaction=True)
def test_retries_that_overtake_each_other_act_once(scope):
    answers = []

    def send(api):
        answers.append(upload(api, "tonight").json())
        connection.close()

    threads = [threading.Thread(target=send, args=[Api(scope)]) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert answers == [answers[0]] * 4
    assert Dataset.objects.filter(name="words").count() == 1


@pytest.mark.parametrize(("limit", "reading"), [(RequestLimit, 429), (JobLimit, 200)])
def test_past_a_limit_the_answer_says_how_long_to_wait(api, monkeypatch, limit, reading):
    monkeypatch.setattr(limit, "rate", "2/minute", raising=False)
    cache.clear()
    answers = [api.send("post", "runs/") for _ in range(3)]
    assert [answer.status_code for answer in answers] == [201, 201, 429]
    assert 0 < int(answers[-1]["Retry-After"]) <= 60
    api.get("runs/", reading)


def test_the_schema_is_valid_and_needs_no_token(client):
    standard = json.loads(files("drf_spectacular.validation").joinpath("openapi_3_1_schema.json").read_text())
    jsonschema_rs.validate(standard, client.get("/api/v1/schema/").json())
    assert not GENERATOR_STATS, "two shapes or two handlers share a name"

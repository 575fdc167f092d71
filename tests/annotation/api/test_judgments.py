import random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.access.models import Role
from annotation.review import judging
from tests import site
from tests.api import Api


def forms_of(api, concept):
    (found,) = api.rows("concepts/", name=concept)
    return [form["id"] for form in api.rows("forms/", concept=found["id"])]


def state(api):
    return {(row["form"], row["set"], tuple(row["span"]), row["doubt"]) for row in api.rows("judgments/")}


def seen(judgment):
    return {"id": judgment["id"], "version": judgment["version"]}


def test_one_judgment_is_added_changed_and_withdrawn(api):
    english, german, *_ = forms_of(api, "hand")
    first = api.post("judgments/", 201, form=english, new_set="hand", note="clear")
    second = api.post("judgments/", 201, form=german, set=first["set"])
    assert api.rows("judgments/", set=first["set"], author="owner") == [first, second]
    changed = api.patch(f"judgments/{first['id']}/", version=first["version"], doubt=True)
    assert changed == first | {"doubt": True, "version": 3} == api.get(f"judgments/{first['id']}/")
    api.delete(f"judgments/{first['id']}/", version=3)
    assert [form["id"] for form in api.rows("forms/", judged=True)] == [german]
    api.delete(f"judgments/{second['id']}/", version=2)
    assert api.rows("sets/") == []


def test_a_batch_is_one_edit_that_can_be_undone(judged_api):
    api, before = judged_api, state(judged_api)
    one, two, three, *_ = api.rows("judgments/")
    outcome = api.post(
        "judgments/bulk/",
        add=[{"form": one["form"], "new_set": "x"}],
        change=[seen(two) | {"new_set": "x"}, seen(three) | {"doubt": True}],
        withdraw=[seen(one)],
    )
    assert outcome["added"][0]["set"] == outcome["changed"][0]["set"] != one["set"]
    assert [edit["summary"] for edit in api.rows("edits/")] == [
        "Added 1 judgment, changed 2 judgments, withdrew 1 judgment"
    ]
    api.post(f"edits/{outcome['edit']}/undo/")
    assert state(api) == before


def test_a_script_cannot_displace_a_judgment_made_since_it_read(api, scope):
    forms = [form["id"] for form in api.rows("forms/", judged=False)]
    student = site.add_member(scope, "student", Role.ANNOTATOR)
    board = site.board_of(student, "two")
    judging.split(student, site.seen(board), [site.key_of(board, "Dutch")])
    before = state(api)
    refusal = api.post("judgments/bulk/", 409, add=[{"form": form, "new_set": str(form)} for form in forms])
    assert "tʋeː" in refusal["detail"]
    assert state(api) == before
    assert len(api.rows("sets/")) == 1


@pytest.mark.parametrize("act", [judging.split, judging.unjudge])
def test_a_script_cannot_change_a_judgment_that_has_changed_since_it_read(judged_api, judged, act):
    judgments = judged_api.rows("judgments/")
    student = site.add_member(judged, "student", Role.ANNOTATOR)
    board = site.board_of(student, "two")
    act(student, site.seen(board), [site.key_of(board, "Spanish")])
    before = state(judged_api)
    for batch in ({"change": [seen(j) | {"doubt": True} for j in judgments]}, {"withdraw": list(map(seen, judgments))}):
        assert "student" in judged_api.post("judgments/bulk/", 409, **batch)["detail"]
    judged_api.patch(f"judgments/{judgments[-1]['id']}/", 409, version=0, doubt=True)
    assert state(judged_api) == before


def test_a_page_that_is_open_learns_of_a_scripts_edit(judged_api, judged):
    board = site.board_of(judged, "tooth")
    judged_api.patch(f"judgments/{board.judgments[0].pk}/", version=0, doubt=True)
    assert site.board_of(judged, "tooth").sheet.version > board.sheet.version


def test_a_set_that_was_merged_away_takes_no_words(judged_api, judged):
    board = site.board_of(judged, "hand")
    gone, heir = (board.group(letter).cognate_set.pk for letter in "BA")
    judging.merge(judged, site.seen(board), "B", "A")
    refusal = judged_api.post("judgments/", 409, form=board.forms[0].pk, set=gone, also=True)
    assert refusal["detail"] == f"Set {gone} has been merged into set {heir}."


@pytest.mark.parametrize(("labels", "sets"), [("concept", 2), ("dataset", 1)])
def test_a_label_under_two_concepts_must_say_what_it_means(api, labels, sets):
    add = [{"form": forms_of(api, concept)[0], "new_set": "1"} for concept in ("hand", "dog")]
    assert "several concepts" in api.post("judgments/bulk/", 400, add=add)["detail"]
    api.post("judgments/bulk/", add=add, labels=labels)
    assert api.get("sets/")["count"] == sets


def test_a_word_takes_further_sets_by_its_morphemes_or_when_asked(api):
    form = forms_of(api, "hand")[0]
    first = api.post("judgments/", form=form, form_version=0, span=[0, 1], new_set="a")
    api.post("judgments/", form=form, form_version=0, span=[2, 3], new_set="b")
    api.post("judgments/", 409, form=form, form_version=0, span=[1, 2], new_set="c")
    api.post("judgments/", 409, form=form, new_set="c")
    api.post("judgments/", form=form, new_set="c", also=True)
    assert (
        "twice"
        in api.post("judgments/", 409, form=form, form_version=0, span=[0, 1], set=first["set"], also=True)["detail"]
    )


def test_a_span_is_refused_once_the_segments_have_changed(api):
    form = forms_of(api, "hand")[0]
    api.patch(f"forms/{form}/", version=0, segments=["ʔ", "+", "h", "æ", "n", "d"])
    api.post("judgments/", 409, form=form, form_version=0, span=[0, 1], new_set="a")


def test_an_alignment_is_kept_and_goes_stale_in_another_set(api):
    cells = ["h", "æ", "n", "d", "-"]
    judgment = api.post("judgments/", form=forms_of(api, "hand")[0], new_set="a", alignment=cells)
    assert (judgment["alignment"], judgment["stale"]) == (cells, False)
    assert api.patch(f"judgments/{judgment['id']}/", version=1, new_set="b")["stale"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "needs a set"),
        ({"set": 99999}, "no set 99999"),
        ({"set": 1, "new_set": "a"}, "not both"),
        ({"new_set": "a", "form": 99999}, "no form 99999"),
        ({"new_set": "a", "form_version": 0, "span": [3, 4]}, "rising order"),
        ({"new_set": "a", "form_version": 0, "span": [1, 0]}, "rising order"),
        ({"new_set": "a", "span": [0]}, "form_version"),
        ({"new_set": "a", "alignment": ["h", "a"]}, "h æ n d"),
        ({"new_set": "a", "sources": ["Nobody2000"]}, "no entry Nobody2000"),
    ],
)
def test_one_bad_judgment_stores_none(api, fields, cause):
    english, german, *_ = forms_of(api, "hand")
    refusal = api.post("judgments/bulk/", 400, add=[{"form": german, "new_set": "a"}, {"form": english} | fields])
    assert cause in refusal["detail"]
    assert (state(api), api.rows("sets/"), api.get("")["revision"]) == (set(), [], 0)


def test_the_rows_of_another_dataset_are_out_of_reach(api, judged_api):
    foreign, form = judged_api.rows("judgments/")[0], forms_of(api, "hand")[0]
    api.post("judgments/", 400, form=foreign["form"], new_set="a")
    api.post("judgments/", 400, form=form, set=foreign["set"])
    api.post("judgments/bulk/", 400, withdraw=[seen(foreign)])
    api.patch(f"judgments/{foreign['id']}/", 404, version=0, doubt=True)
    api.get(f"sets/{foreign['set']}/", 404)


def test_a_batch_past_the_limit_is_refused(api):
    assert "10000" in api.post("judgments/bulk/", 400, add=[{}] * 10_001)["detail"].replace(",", "")


def test_the_queries_of_a_batch_do_not_grow_with_it(api):
    forms, counts = [form["id"] for form in api.rows("forms/")], []
    for batch in (forms[:2], forms[2:]):
        with CaptureQueriesContext(connection) as queries:
            api.post("judgments/bulk/", add=[{"form": form, "new_set": str(form)} for form in batch])
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_random_batches_agree_with_a_plain_model_and_undo_in_turn(judged):
    api, chance = Api(judged), random.Random(0)
    forms, states = [form["id"] for form in api.rows("forms/")], []
    for _ in range(12):
        states.append(state(api))
        stored = {row["form"]: row for row in api.rows("judgments/")}
        model = {form: row["set"] for form, row in stored.items()}
        batch, targets = {"add": [], "change": [], "withdraw": []}, sorted(set(model.values()))
        for form in chance.sample(forms, 8):
            if form in stored and chance.random() < 0.4:
                batch["withdraw"].append(seen(stored[form]))
                del model[form]
                continue
            model[form] = chance.choice([*targets, "new", "other"])
            target = {"new_set" if isinstance(model[form], str) else "set": model[form]}
            subject = seen(stored[form]) if form in stored else {"form": form}
            batch["change" if form in stored else "add"].append(subject | target)
        api.post("judgments/bulk/", labels="dataset", **batch)
        result = {row["form"]: row["set"] for row in api.rows("judgments/")}
        assert partition(result) == partition(model)
        assert {row["id"] for row in api.rows("sets/")} == set(result.values())
    for earlier in reversed(states):
        api.post("undo/")
        assert state(api) == earlier


def partition(sets):
    return {frozenset(form for form in sets if sets[form] == label) for label in sets.values()}

import pytest

from annotation.access.models import Role
from annotation.api.models import Receipt
from tests import site
from tests.api import Api


@pytest.fixture
def student(scope):
    return Api(site.add_member(scope, "student", Role.ANNOTATOR))


@pytest.fixture
def hand(api):
    """The concept's id, and those of its words."""
    concept = api.rows("concepts/", name="hand")[0]["id"]
    return concept, [form["id"] for form in api.rows("forms/", concept=concept)]


@pytest.fixture
def blind(api, student, hand):
    """An open round on one concept, and the layer of each of its two people."""
    opened = api.post(
        "rounds/", 201, name="First", concepts=[hand[0]], people=["owner", "student"], with_proposals=False
    )
    return f"rounds/{opened['id']}/", [person.rows("layers/")[-1]["id"] for person in (api, student)]


def judge(api, forms, labels, layer=None):
    add = [{"form": form, "new_set": label} for form, label in zip(forms, labels, strict=True)]
    return api.post(f"judgments/bulk/?layer={layer}" if layer else "judgments/bulk/", add=add)


def test_a_member_is_added_promoted_and_removed(api):
    site.make_user("guest")
    member = api.post("members/", 201, username="guest", role="viewer")
    assert api.patch(f"members/{member['id']}/", role="curator") == member | {"role": "curator"}
    api.delete(f"members/{member['id']}/")
    assert [row["username"] for row in api.rows("members/")] == ["owner"]


def test_the_link_of_an_invitation_is_given_once_and_stored_nowhere(api, client):
    invitation = api.send("post", "invitations/", {"role": "annotator"}, headers={"Idempotency-Key": "key"}).json()
    assert client.get(invitation.pop("link")).status_code == 200
    assert (api.rows("invitations/"), Receipt.objects.count()) == ([invitation], 0)
    api.delete(f"invitations/{invitation['id']}/")
    assert api.rows("invitations/") == []


def test_a_concept_is_assigned_approved_and_sent_back(api, student, hand):
    concept, forms = hand
    assert "nobody is not a member" in api.post("sheets/assign/", 400, concepts=[concept], people=["nobody"])["detail"]
    api.post("sheets/assign/", concepts=[concept], people=["student"])
    assert [entry["name"] for entry in student.rows("sheets/", only="mine")] == ["hand"]
    version = judge(student, forms, "aaaabb")["edit"]
    version = student.post(f"sheets/{concept}/accept/", version=version, proposal=None)["sheet"]["version"]
    api.post("sheets/approve/", 409, sheets=[{"concept": concept, "version": 0}])
    version = api.post("sheets/approve/", sheets=[{"concept": concept, "version": version}])["edit"]
    assert {row["username"]: row["approved"] for row in api.rows("progress/")} == {"owner": 0, "student": 1}
    api.post(f"sheets/{concept}/send-back/", version=version, reason="Check the Italian")
    assert student.get(f"sheets/{concept}/")["returned_because"] == "Check the Italian"


def test_a_round_is_judged_compared_and_settled(api, student, hand, blind):
    (concept, forms), (path, (own, students)) = hand, blind
    judge(api, forms, "aaaabb", own)
    judge(student, forms, "aaaabc", students)
    assert [person["layer"] for person in api.post(f"{path}close/", take_over=False)["people"]] == [own, students]
    assert all(0 < row["kappa"] < 1 for row in api.rows(f"{path}agreement/", concept=concept))
    api.post(f"{path}take-over/")
    assert api.get("judgments/")["count"] == 4
    assert [case["differences"] for case in api.rows("disagreements/")] == [1]
    comparison = api.get(f"{path}concepts/{concept}/")
    (dispute,) = comparison["disputes"]
    choices = {block["letter"]: dispute[0]["letter"] for block in dispute}
    case = api.post(f"{path}concepts/{concept}/", version=comparison["version"], choices=choices, reason="Both Latin")
    assert [case] == api.rows(f"{path}concepts/")
    assert (case["adjudicator"], api.get("sets/")["count"], api.rows("disagreements/")) == ("owner", 2, [])


def test_an_open_round_shows_nobody_the_work_of_another(api, student, hand, blind):
    (concept, forms), (path, (own, students)) = hand, blind
    hidden = student.post(f"judgments/?layer={students}", form=forms[0], form_version=0, span=[0, 1], new_set="a")
    assert [row["name"] for row in api.rows("rounds/")] == ["First"]
    assert [person["layer"] for person in api.get(path)["people"]] == [own, None]
    api.get("judgments/", 404, layer=students)
    api.get(f"judgments/{hidden['id']}/", 404, layer=own)
    api.get(f"edits/{hidden['version']}/changes/", 404)
    api.get(f"{path}agreement/", 409)
    api.get(f"{path}concepts/{concept}/", 409)
    assert "current" not in api.post(f"{path}concepts/{concept}/", 409, version=0, choices={})
    # This moves the hidden slice too.
    number = api.patch(f"forms/{forms[0]}/", version=0, segments=["ʔ", "h", "æ", "n", "d"])["version"]
    tables = [[change["table"] for change in person.rows(f"edits/{number}/changes/")] for person in (api, student)]
    assert tables == [["form"], ["form", "judgment"]]


def test_a_blind_layer_takes_only_the_concepts_of_its_round(api, blind):
    tooth = api.rows("forms/")[0]["id"]
    assert "no form" in api.post(f"judgments/?layer={blind[1][0]}", 400, form=tooth, new_set="a")["detail"]


def test_a_mention_reaches_the_inbox(api, student, hand):
    concept, forms = hand
    comment = api.post("comments/", 201, concept=concept, form=forms[0], text="@student, a loan?")
    assert student.rows("comments/", form=forms[0]) == [comment]
    assert [notice["detail"] for notice in student.rows("/me/notices/", read=False)] == [comment["text"]]
    student.post("/me/notices/read/")
    assert student.rows("/me/notices/", read=False) == []
    student.delete(f"comments/{comment['id']}/", 403)
    api.delete(f"comments/{comment['id']}/")
    assert api.rows("comments/") == []


def test_a_snapshot_is_published_and_withdrawn(judged_api, client):
    snapshot = judged_api.post("snapshots/", name="Submitted")["id"]
    judged_api.post("publications/", snapshot=snapshot)
    site.finish_jobs()
    (publication,) = judged_api.rows("publications/")
    assert client.get(publication["link"]).status_code == 200
    judged_api.delete(f"publications/{snapshot}/")
    assert client.get(publication["link"]).status_code == 404

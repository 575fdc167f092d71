"""Each address of the site and the API, tried by each kind of visitor. A new address is covered by itself."""

from functools import partial

from annotation.access.models import Role
from annotation.access.rules import ADMIN, PUBLIC, SIGNED_IN
from annotation.accounts.services import add_user
from tests.access.addresses import Visitor, addresses
from tests.access.evidence import Guarded, all_rows, text_of
from tests.access.samples import fields_naming, furnish_dataset
from tests.access.trespass import trespasses
from tests.site import add_member, make_user

MARK = "qxqzvzq"  # long enough never to turn up in a random token

OPEN_TO_ALL = """
    health login logout first-account password-forgotten password-new invitation publication published-file
    api-root api-docs api-schema api-unknown
"""
# Said a second time here, so that loosening one of these rules takes two decisions.
RESERVED = {
    ADMIN: "accounts account-reset account-active",
    Role.OWNER: "dataset-rename dataset-delete invite member-add member-role member-remove publish unpublish",
    Role.CURATOR: "assign approve-chosen concept-approve concept-send-back round-new round-close settle add-file",
}
A_VIEWER_MAY_CHANGE = {"concept-pulse", "member-leave"}


def test_every_address_states_its_rule():
    rules = {
        address.name: address.rule for address in addresses() if address.method == "POST" or address.rule == PUBLIC
    }
    assert [str(one) for one in addresses() if one.rule not in (PUBLIC, SIGNED_IN, ADMIN, *Role) or not one.name] == []
    assert [str(one) for one in addresses() if one.in_dataset != isinstance(one.rule, Role)] == []
    assert {name for name, rule in rules.items() if rule == PUBLIC} == set(OPEN_TO_ALL.split())
    for rule, names in RESERVED.items():
        assert {name: rules[name] for name in names.split()} == dict.fromkeys(names.split(), rule)


def outcome(response):
    if response.status_code == 401 or response.get("Location", "").startswith("/login/?next="):
        return "asked to log in"
    return {403: "refused", 404: "not found", 500: "server error"}.get(response.status_code, "let in")


def expected(address, who):
    """`who` is a role, or else "nobody", "stranger" or "admin"."""
    if address.rule == PUBLIC:
        return {"let in", "not found"} if address.name == "api-unknown" else {"let in"}
    if who == "nobody":
        return {"asked to log in"}
    if address.rule == ADMIN:
        return {"let in"} if who == "admin" else {"refused"}
    if not isinstance(who, Role):
        return {"not found"} if address.parameters else {"let in"}
    if isinstance(address.rule, Role) and who < address.rule:
        return {"refused"}
    if who == Role.OWNER:
        return {"let in"}
    # The samples are the owner's. Some are that person's alone, and changing someone else's may take a higher role.
    if address.parameters.keys() - {"dataset_id"} and (address.method != "GET" or not address.in_dataset):
        return {"let in", "not found", "refused"}
    return {"let in", "not found"} if "upload_id" in address.parameters else {"let in"}


def test_each_visitor_gets_what_the_rule_says(user):
    scope, ids = furnish_dataset(user, MARK)
    fields = fields_naming(ids)
    visitors = {
        Role.OWNER: Visitor(user),
        **{role: Visitor(add_member(scope, role.label, role).user) for role in Role if role != Role.OWNER},
        "admin": Visitor(add_user("admin", None, admin=True)),
        "stranger": Visitor(make_user("stranger")),
        "nobody": Visitor(),
    }
    faults, walked = [], set()
    for address in addresses():
        if address.name in walked and not address.operation:
            continue  # a page has one rule for all methods
        for who, visitor in visitors.items():
            response = visitor.send(address, ids, fields)
            if response.status_code == 405:
                break
            walked.add(address.name)
            if outcome(response) not in expected(address, who):
                faults.append(f"{address}: {who!r} got {response.status_code}")
            is_outsider = not isinstance(who, Role) and address.rule != ADMIN
            if is_outsider and MARK in text_of(response) and not address.name.startswith("publi"):
                faults.append(f"{address}: {who!r} read the dataset")
    assert not faults, "\n".join(faults)
    assert walked == {address.name for address in addresses()}


def test_a_viewer_only_shows_up_and_leaves(user):
    scope, ids = furnish_dataset(user, MARK)
    viewer, fields = Visitor(add_member(scope, "viewer", Role.VIEWER).user), fields_naming(ids)
    writing = set()
    for address in addresses():
        if address.rule == Role.VIEWER and address.method != "GET":
            viewer.send(address, ids, fields, on_write=partial(writing.add, address.name))
    assert writing == A_VIEWER_MAY_CHANGE


def test_ids_from_another_dataset_lead_nowhere_in_ones_own(user):
    _, own = furnish_dataset(user, "own")
    visitor, before = Visitor(user), all_rows()
    _, foreign = furnish_dataset(make_user("other"), MARK)
    guarded = Guarded(before, all_rows())
    faults = trespasses(visitor, own, {kind: pk for kind, pk in foreign.items() if kind.endswith("_id")}, guarded, MARK)
    assert not faults, "\n".join(faults)

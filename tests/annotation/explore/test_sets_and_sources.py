import pytest
from django.core.exceptions import PermissionDenied

from annotation.access.models import Role
from annotation.errors import Conflict
from annotation.explore.bibliography import add_sources, correct_source, sources_of
from annotation.explore.sets import describe_set
from annotation.review import judging
from annotation.wordlists.store import load_wordlist
from engine.errors import InputError
from engine.formats import read_bytes, to_bytes
from tests import site

BOOK = r"""@book{Mueller1990,
    author = {M{\"u}ller, Anna},
    title = {{Germanic} teeth \& 100% of hands},
    year = {1990}
}"""


def test_a_set_is_described_with_a_new_source_and_exported_with_it(judged, signed_in):
    tooth = judged.layer.sets.get(identifier="1")
    given = {"opened": '{"note": ""}', "proto_form": "*h₃dónt-", "note": "a\r\nb", "sources": "Mueller1990[5-7]"}
    refused = signed_in.post(judged.url("set-describe", tooth.pk), given, headers={"HX-Request": "true"})
    assert (refused.status_code, refused.text) == (400, "The dataset’s bibliography has no entry Mueller1990.")

    assert signed_in.post(judged.url("source-add"), {"bibtex": BOOK}).status_code == 204
    assert signed_in.post(judged.url("set-describe", tooth.pk), given).status_code == 204
    assert "Müller, Anna. 1990. Germanic teeth &amp; 100% of hands" in signed_in.get(judged.url("set", tooth.pk)).text
    assert signed_in.post(judged.url("set-describe", tooth.pk), given | {"note": "late"}).status_code == 409

    again = read_bytes(to_bytes(load_wordlist(judged.layer), "cldf"), "a.zip").wordlist
    assert (again.sets[0].proto_form, again.sets[0].note) == ("*h₃dónt-", "a\nb")
    assert again.sets[0].sources == ("Mueller1990[5-7]",)
    assert BOOK in again.bibliography


def test_a_linked_set_spans_both_concepts_in_one_alignment_and_the_other_leads_to_it(judged, signed_in):
    tooth, two = (judged.layer.sets.get(identifier=name) for name in ("1", "9"))
    describe_set(judged, two.pk, None, note="of two")
    concept = judged.dataset.concepts.get(name="two")
    board = signed_in.get(judged.url("set-link", tooth.pk, concept=concept.pk)).context["board"]
    given = {"concept": concept.pk, "version": board.sheet.version, "letter": "A", "morphemes": "False"}
    assert signed_in.post(judged.url("set-link", tooth.pk), given).status_code == 204

    page = signed_in.get(judged.url("set", two.pk), follow=True)
    assert page.redirect_chain == [(judged.url("set", tooth.pk), 302)]
    assert [one["concept"].name for one in page.context["members"]] == ["tooth"] * 6 + ["two"] * 6
    assert len({one["cells"].count("<i ") for one in page.context["members"]}) == 1
    assert page.context["set"].note == "of two"
    assert [row["concepts"] for row in signed_in.get(judged.url("sets", only="spanning")).context["rows"]] == [
        ["tooth", "two"]
    ]
    with pytest.raises(Conflict):
        describe_set(judged, two.pk, None, note="too late")


def test_a_removed_set_leads_to_its_history(judged, signed_in):
    board = site.board_of(judged, "dog")
    row = board.row(site.key_of(board, "English"))
    judging.unjudge(judged, site.seen(board), [row.key])
    set_id = row.judgment.cognate_set_id
    assert signed_in.get(judged.url("set", set_id)).url == judged.url("history-set", set_id)


@pytest.mark.parametrize(
    ("bibtex", "reason"),
    [
        ("Müller 1990", "no BibTeX entry"),
        ("@book{Open, title = {never closed", "not valid BibTeX"),
        ("@book{A[1], title = {T}}", "cannot be cited"),
        ("@book{A, title = {T}}\n@book{a, title = {U}}", "not valid BibTeX"),
        ("@book{mueller1990, title = {Another}}", "already"),
    ],
)
def test_bad_bibtex_is_refused_and_adds_nothing(scope, bibtex, reason):
    add_sources(scope, BOOK)
    with pytest.raises(InputError, match=reason):
        add_sources(scope, bibtex)
    assert [source.key for source in sources_of(scope.dataset)] == ["Mueller1990"]


def test_an_entry_is_added_once_and_corrected_by_a_curator_under_its_key(scope):
    annotator = site.add_member(scope, "annotator", Role.ANNOTATOR)
    assert add_sources(annotator, BOOK) == ["Mueller1990"]
    assert add_sources(scope, BOOK.replace("\n", "\r\n") + "\r\n@misc{B, title = {B}}") == ["B"]
    corrected = BOOK.replace("{1990}", "{1991}")
    with pytest.raises(PermissionDenied):
        correct_source(annotator, "Mueller1990", BOOK, corrected)
    with pytest.raises(InputError, match="citations name it"):
        correct_source(scope, "Mueller1990", BOOK, BOOK.replace("Mueller", "Miller"))
    correct_source(scope, "Mueller1990", BOOK, corrected)
    assert [source.bibtex for source in sources_of(scope.dataset)] == [corrected, "@misc{B, title = {B}}"]
    with pytest.raises(Conflict):
        correct_source(scope, "Mueller1990", BOOK, BOOK)

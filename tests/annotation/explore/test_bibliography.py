import zipfile

import pycldf
import pytest
from django.utils.html import escape

from annotation.explore.bibliography import add_sources, correct_source, sources_of
from annotation.explore.sets import describe_set
from annotation.wordlists.models import Origin
from annotation.wordlists.store import load_wordlist
from engine.errors import InputError
from engine.formats import to_bytes
from engine.formats.bibliography import merge_bibliographies
from engine.wordlist import Form
from tests.annotation.exchange.files import added
from tests.annotation.explore.bibtex_samples import BIBDESK, EXPORTS, JABREF, REFERENCES, VALUES
from tests.api import Api
from tests.engine.formats.samples import assert_valid_cldf
from tests.needs import shared
from tests.site import small_wordlist

DOUBLING = '@string{s0 = "ab"}' + "".join(f"@string{{s{n + 1} = s{n} # s{n}}}" for n in range(60))


def references(scope):
    return {source.key: source.reference for source in sources_of(scope.dataset)}


def exported(scope, folder):
    assert_valid_cldf(to_bytes(load_wordlist(scope.layer), "cldf"), folder)
    return pycldf.Dataset.from_metadata(folder / "cldf-metadata.json")


def uploaded_with(scope, bibliography):
    Origin.objects.filter(dataset=scope.dataset).update(bibliography=bibliography)


def merge(scope, bibliography):
    newer = small_wordlist()
    newer.forms.append(Form("new", "English", "dog", "haʊnd", ("h", "aʊ", "n", "d")))
    newer.bibliography = bibliography
    assert added(scope, to_bytes(newer, "cldf")).state == "done"


@pytest.mark.parametrize("way", ["page", "API", "file"])
def test_what_reference_managers_export_is_taken_shown_cited_and_exported(judged, signed_in, tmp_path, way):
    if way == "file":
        merge(judged, "".join(EXPORTS))
    for bibtex in EXPORTS * 2:
        if way == "page":
            pasted = {"bibtex": "\ufeff" + bibtex.replace("\n", "\r\n")}
            assert signed_in.post(judged.url("source-add"), pasted).status_code == 204
        elif way == "API":
            Api(judged).post("sources/", bibtex=bibtex)
    assert references(judged) == REFERENCES
    page = signed_in.get(judged.url("bibliography")).text
    assert all(escape(reference) in page for reference in REFERENCES.values())

    describe_set(judged, judged.layer.sets.get(identifier="1").pk, None, sources=[f"{key}[5]" for key in REFERENCES])
    cldf = exported(judged, tmp_path)
    tooth = cldf.get_object("CognatesetTable", "1")
    assert [cited.source.id for cited in tooth.references] == list(cldf.sources.keys()) == list(REFERENCES)
    assert {key: {name: cldf.sources[key].get(name) for name in VALUES[key]} for key in VALUES} == VALUES
    assert [cldf.sources[key].genre for key in ("Kümmel1996", "Haspelmath2009")] == ["mastersthesis", "book"]


def test_an_uploaded_bibliography_is_read_by_the_same_rules(scope):
    uploaded_with(scope, "".join(EXPORTS))
    assert references(scope) == REFERENCES
    assert add_sources(scope, JABREF) == []


def test_a_string_means_what_its_own_file_last_said(scope, tmp_path):
    def article(key, journal):
        return f"@string{{j = {{{journal}}}}}\n@article{{{key}, journal = J}}\n"

    journals = {"A": "Language", "B": "Lingua", "C": "Oceanic Linguistics", "D": "Diachronica"}
    uploaded_with(scope, article("A", journals["A"]) + article("B", journals["B"]))
    add_sources(scope, article("C", journals["C"]))
    merge(scope, article("A", "Word") + article("D", journals["D"]))
    assert references(scope) == {key: f"n.d. {journal}." for key, journal in journals.items()}
    assert {source.id: source["journal"] for source in exported(scope, tmp_path).sources} == journals


def test_a_correction_may_use_the_uploads_strings_and_leaves_what_is_around_it(scope):
    stored = "@book{First, title = {T}}\n" + BIBDESK
    uploaded_with(scope, stored)
    first, _, lees = sources_of(scope.dataset)
    correct_source(scope, "First", first.bibtex, "@book{First, title = {U}}")
    assert Origin.objects.get().bibliography == stored.replace("{T}", "{U}")
    correct_source(scope, lees.key, lees.bibtex, lees.bibtex.replace("Year = 1953", "date = {1954-04}"))
    assert references(scope)[lees.key] == REFERENCES[lees.key].replace("1953", "1954")


@pytest.mark.parametrize(
    ("bibtex", "reason"),
    [
        ("@article{Bad, journal = nowhere}", "Bad is not valid BibTeX: undefined string.*nowhere"),
        ("@book{Bad, title = {never closed}\n", "Bad is not valid BibTeX"),
        ("@book{Bad, author = {A, B, C, D}}", "Bad is not valid BibTeX"),
        ("@book{Bad, author = {~}}", "name without letters"),
        pytest.param(DOUBLING + "@book{Bad, title = s60}", "Bad is not valid BibTeX", id="strings that double"),
    ],
)
def test_a_faulty_entry_is_refused_when_pasted_and_kept_as_a_note_when_merged(scope, tmp_path, bibtex, reason):
    both = bibtex + "\n@book{Good, title = {Fine}}"
    with pytest.raises(InputError, match=reason):
        add_sources(scope, both)
    uploaded_with(scope, merge_bibliographies("", both))
    bad, good = exported(scope, tmp_path).sources
    assert ("(Bad, " in bad["note"], good["title"]) == (True, "Fine")


@pytest.mark.parametrize(
    ("fields", "reference"),
    [
        (r"title = {A \href{https://example.org}{list} for \$5 \& 10%}", "n.d. A list for $5 & 10%."),
        ("title = {a ~ b, $5, pp.~1--2}, date = {1723~}", "1723. a ~ b, $5, pp. 1–2."),
        ("title = {T}, date = {Spring 2004}, year = {2003}, month = Sept", "2003. T."),
        (r"title = {T}, author = {Ana Pe\~{n}a and Mu\~noz, Jo{\~a}o}", "Peña, Ana & João Muñoz. n.d. T."),
        ("title = {T}, genre = {G}, crossref = {K}", "n.d. T."),
    ],
)
def test_odd_entries_are_shown(scope, fields, reference):
    add_sources(scope, f"@misc{{K, {fields}}}")
    assert references(scope) == {"K": reference}


def test_a_published_bibliography_is_merged_with_every_value_as_pycldf_read_it():
    with zipfile.ZipFile(shared("cldf/iecor.zip")) as archive:
        text = archive.read(next(name for name in archive.namelist() if name.endswith(".bib"))).decode()
    before, after = pycldf.Sources(), pycldf.Sources()
    before.add(text)
    after.add(merge_bibliographies("", text))
    assert len(after) == 355
    assert [(one.id, one.genre, one) for one in after] == [(one.id, one.genre, one) for one in before]

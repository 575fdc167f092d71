import re
from dataclasses import replace
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.access.models import Role
from annotation.review import alignments, judging
from annotation.review.models import Judgment, Sheet
from annotation.wordlists import words
from annotation.wordlists.models import Layer
from engine.wordlist import Concept, Language, Wordlist
from tests import site

PAGES = ["words", "languages", "concepts", "sets", "correspondences", "patterns", "shared-cognates", "checks"]


def pk_of(scope, language):
    return scope.dataset.languages.get(name=language).pk


def addresses(scope):
    language = scope.dataset.languages.first()
    return [*map(scope.url, [*PAGES, "bibliography", "history"]), scope.url("language", language.pk)]


def correspondences(client, scope, **query):
    url = scope.url("correspondences", left=pk_of(scope, "English"), right=pk_of(scope, "German"), **query)
    return {(a, match["sound"]): match["count"] for a, row in client.get(url).context["rows"] for match in row}


def findings(client, scope, check):
    found = client.get(scope.url("checks", check=check)).context["findings"]
    return [[f"{word.language} {word.text}" for word in finding.words] for finding in found]


def test_every_link_of_every_view_leads_somewhere_and_text_stays_text(user, signed_in):
    wordlist = site.small_wordlist(judged=True)
    markup = "<img src=x>\"'"
    wordlist.languages[0].name = wordlist.languages[0].group = wordlist.concepts[0].name = markup
    wordlist.forms[0].text = wordlist.forms[0].note = wordlist.sets[0].proto_form = wordlist.sets[0].note = markup
    wordlist.forms[0].segments = ("<img", "uː", "θ")
    wordlist.judgments = wordlist.judgments[:18]
    scope = site.make_dataset(user, wordlist)
    site.propose(scope)
    words.correct_form(scope, scope.dataset.forms.get(text=markup).pk, None, note=markup * 2)

    waiting, kinds = addresses(scope), set()
    while waiting:
        response = signed_in.get(url := waiting.pop(), follow=True)
        assert response.status_code == 200, url
        assert "<img src=x" not in response.text and "<img<" not in response.text, url
        for link in map(unescape, re.findall(r'(?:href|hx-get)="(/datasets/[^"]*)"', response.text)):
            kind = re.sub(r"\d+|=(?<!check=)[^&]*", "", link)
            if kind not in kinds and re.search(
                "words|langu|concepts/(add|.*edit)|sets/(?<!datasets/)|patt|corr|check|bibl|hist", link
            ):
                kinds.add(kind)
                waiting.append(link)
    assert len(kinds) > 25


@pytest.mark.parametrize("languages", [[Language("L", "L")], [Language("L", "L"), Language("M", "M")]])
def test_the_views_of_a_list_without_words_are_empty_states(user, signed_in, languages):
    scope = site.make_dataset(user, Wordlist(languages, [Concept("c", "c")], []))
    assert {signed_in.get(url).status_code for url in addresses(scope)} == {200}


def test_a_language_a_concept_and_a_word_are_added_and_removed_through_their_dialogs(judged, signed_in):
    def post(page, *ids, **given):
        assert signed_in.post(judged.url(page, *ids), given).status_code == 204

    post("language-add", name="Danish")
    post("concept-add", name="moon")
    danish, moon = pk_of(judged, "Danish"), judged.dataset.concepts.get(name="moon").pk
    assert signed_in.get(judged.url("concept", moon)).status_code == 200
    post("word-add", danish, moon, text="måne", segments="m ɔː n ə")
    post("concept-edit", moon, name="month")
    name, _, (word,) = signed_in.get(judged.url("language", danish)).context["rows"][-1]
    assert (name, word["form"].segments) == ("month", ("m", "ɔː", "n", "ə"))

    post("language-edit", danish, remove="yes")
    post("concept-edit", moon, remove="yes")
    assert signed_in.get(judged.url("language", danish)).status_code == 404
    assert (judged.dataset.concepts.count(), judged.dataset.forms.count()) == (5, 30)


def test_views_work_from_the_proposals_before_a_review_and_say_so(scope, signed_in):
    assert correspondences(signed_in, scope) == {}
    site.propose(scope)
    assert correspondences(signed_in, scope)["h", "h"] == 1
    assert "no word has been judged yet" in signed_in.get(scope.url("shared-cognates")).text
    assert correspondences(signed_in, scope, sets="judged") == {}

    judging.accept(scope, site.seen(site.board_of(scope, "hand")))
    assert "From 6 judged words, and the proposals for 24 more" in signed_in.get(scope.url("patterns")).text
    assert set(correspondences(signed_in, scope, sets="judged")) == {("h", "h"), ("æ", "a"), ("n", "n"), ("d", "t")}


def test_correspondences_follow_a_persons_alignment_and_left_out_columns(judged, signed_in):
    def edit(service, column):
        board = site.board_of(judged, "hand")
        service(judged, site.seen(board), [site.key_of(board, "English")], column)

    assert correspondences(signed_in, judged)["d", "t"] == 1
    edit(alignments.add_gap, 3)
    edit(alignments.toggle_column, 0)
    found = correspondences(signed_in, judged)
    assert ("d", "t") not in found and ("h", "h") not in found
    assert found["d", "-"] == found["-", "t"] == 1


def test_the_heat_map_counts_shared_concepts(judged, signed_in):
    data = signed_in.get(judged.url("shared-cognates")).context["data"]
    assert [language["name"] for language in data["languages"]] == site.LANGUAGES
    assert (data["shared"][0], data["compared"][0]) == ([5, 4, 4, 4, 2, 2], [5] * 6)


def test_the_checks_find_slips_and_lead_to_their_words(judged, signed_in):
    site.propose(judged)
    board = site.board_of(judged, "hand")
    spanish = board.row(site.key_of(board, "Spanish"))
    germanic = board.group_of[board.row(site.key_of(board, "Dutch"))]
    judging.move(judged, site.seen(board), [spanish.key], germanic.letter)
    assert sorted(*findings(signed_in, judged, "equal")) == ["Italian mano", "Spanish mano"]
    assert ["Spanish mano"] in findings(signed_in, judged, "second-opinion")[:2]
    assert judged.url("concept", board.concept.pk, word=spanish.form.pk) in signed_in.get(judged.url("checks")).text

    assert findings(signed_in, judged, "stale") == []
    alignments.keep_alignment(judged, site.seen(site.board_of(judged, "hand")), [spanish.key])
    words.correct_form(judged, spanish.form.pk, None, text="ʃipul§")
    words.add_form(judged, pk_of(judged, "Dutch"), board.concept.pk, "hɑnt")
    for check in ("stale", "unlike", "unknown"):
        assert ["Spanish ʃipul§"] in findings(signed_in, judged, check), check
    assert findings(signed_in, judged, "twice") == [["Dutch hɑnt", "Dutch hɑnt"]]


def test_a_blind_layer_shows_only_its_own_concepts_and_sets(judged, client):
    site.propose(judged)
    coder = site.add_member(judged, "coder", Role.ANNOTATOR)
    layer = Layer.objects.create(
        dataset=judged.dataset, kind=Layer.Kind.BLIND, owner=coder.user, sealed=True, with_proposals=False
    )
    Sheet.objects.create(layer=layer, concept=judged.dataset.concepts.get(name="dog"))
    blind = replace(coder, layer=layer)
    client.force_login(coder.user)
    for url in addresses(blind):
        text = client.get(url).text
        assert not re.search(r"tooth|set \d|set-link|/edit/", text), url
    assert client.get(blind.url("words")).context["paged"].paginator.count == 6
    assert client.get(blind.url("set", Judgment.objects.first().cognate_set_id)).status_code == 404


def test_the_queries_of_a_view_do_not_grow_with_the_words(user, signed_in):
    def queries(copies):
        wordlist = site.small_wordlist(judged=True)
        for copy in range(copies):
            wordlist.forms += [replace(form, id=f"{form.id}-{copy}") for form in wordlist.forms[:30]]
            wordlist.judgments += [replace(one, form=f"{one.form}-{copy}") for one in wordlist.judgments[:30]]
        scope, counts = site.make_dataset(user, wordlist), []
        for url in [*addresses(scope), scope.url("set", scope.layer.sets.first().pk)]:
            with CaptureQueriesContext(connection) as made:
                signed_in.get(url)
            counts.append(len(made))
        return counts

    assert queries(0) == queries(3)

"""Twenty concepts of a real list, from the proposals to the experts' sets."""

from dataclasses import replace

import pytest

from annotation.history.models import Edit
from annotation.review.queue import queue_of
from annotation.wordlists.store import load_wordlist
from engine.formats import read, read_bytes, to_bytes
from tests import site
from tests.browser.typist import corrections_left, next_correction, press, settle
from tests.needs import shared

CONCEPTS = 20


def open_unjudged_copy(page, user, experts):
    scope = site.make_dataset(user, replace(experts, judgments=[], sets=[]))
    site.propose(scope)
    page.goto(scope.url("review"))
    settle(page)
    return scope


def partition(wordlist, concepts):
    sets, found = wordlist.word_sets(), {}
    for form in wordlist.forms:
        if form.concept in concepts:
            found.setdefault((form.concept, sets[form.id]), set()).add(form.id)
    return {frozenset(members) for members in found.values()}


@pytest.mark.sweep
def test_a_typist_at_full_speed_loses_no_key(page, user, capsys):
    experts = read(shared("corpus/wordlists/rama2018-ie.tsv")).wordlist
    expert_sets = experts.word_sets()

    # First the keys are worked out on one copy, looking at the page after each correction.
    rehearsal = open_unjudged_copy(page, user, experts)
    gold = {str(pk): expert_sets[name] for pk, name in rehearsal.dataset.forms.values_list("pk", "identifier")}
    keys, corrections = [], 0
    for _ in range(CONCEPTS):
        corrections += corrections_left(page, gold)
        while more := next_correction(page, gold):
            press(page, *more)
            keys += more
        press(page, "Enter")
        keys.append("Enter")

    # Then they are all typed into a second copy, without waiting for anything.
    scope = open_unjudged_copy(page, user, experts)
    concepts = {entry.name for entry in queue_of(scope)[:CONCEPTS]}
    for key in keys:
        page.keyboard.press(key)
    page.wait_for_selector("body[aria-busy=false]", timeout=240_000)

    exported = read_bytes(to_bytes(load_wordlist(scope.layer), "tsv"), "export.tsv").wordlist
    assert partition(exported, concepts) == partition(experts, concepts)
    assert Edit.objects.filter(dataset=scope.dataset).count() == Edit.objects.filter(dataset=rehearsal.dataset).count()
    with capsys.disabled():
        print(f"\n{len(keys)} keys for {corrections} corrections: {len(keys) / corrections:.2f} keys a correction")
    assert len(keys) / corrections <= 3

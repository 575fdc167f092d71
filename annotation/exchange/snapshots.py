"""Named states of a layer, from which any export can be made again."""

import zlib
from dataclasses import replace
from typing import Any

import orjson
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.errors import Conflict
from annotation.exchange.current import current_wordlist
from annotation.exchange.models import Snapshot
from annotation.wordlists.models import Origin
from annotation.wordlists.words import typed
from engine.errors import InputError
from engine.wordlist import CognateSet, Concept, Form, Judgment, Language, Wordlist

LONGEST_NAME = 100
ITEMS = {
    "languages": Language,
    "concepts": Concept,
    "forms": Form,
    "sets": CognateSet,
    "judgments": Judgment,
    "proposals": Judgment,
}


def snapshots_of(scope: Scope) -> QuerySet[Snapshot]:
    return Snapshot.objects.filter(layer=scope.layer).defer("content").select_related("author").order_by("-pk")


def take_snapshot(scope: Scope, name: str) -> Snapshot:
    scope.require(Role.ANNOTATOR)
    if not 0 < len(name := typed(name)) <= LONGEST_NAME or not name.isprintable():
        raise InputError(f"A snapshot needs a name of up to {LONGEST_NAME} letters.")
    wordlist = current_wordlist(scope.layer, proposals=True)
    snapshot = Snapshot(
        layer=scope.layer,
        name=name,
        revision=scope.layer.dataset.revision,
        author=scope.user,
        words=len(wordlist.forms),
        judged_words=len({judgment.form for judgment in wordlist.judgments}),
        has_proposals=bool(wordlist.proposals),
        # What the upload carried never changes, so the dataset's one copy serves.
        content=zlib.compress(orjson.dumps(replace(wordlist, origin={})), level=3),
    )
    try:
        with transaction.atomic():
            snapshot.save()
    except IntegrityError:
        raise Conflict(f"There is a snapshot called “{name}” already.") from None
    return snapshot


def snapshot_wordlist(snapshot: Snapshot, *, proposals: bool = False) -> Wordlist:
    stored = orjson.loads(zlib.decompress(snapshot.content))
    wordlist = Wordlist(**stored | {key: [_item(kind, each) for each in stored[key]] for key, kind in ITEMS.items()})
    wordlist.origin = Origin.objects.values_list("carried", flat=True).get(dataset=snapshot.layer.dataset_id)
    if proposals:
        return wordlist
    proposed = {each.cognate_set for each in wordlist.proposals} - {each.cognate_set for each in wordlist.judgments}
    return replace(wordlist, proposals=[], sets=[each for each in wordlist.sets if each.id not in proposed])


def _item(kind: Any, values: dict[str, Any]) -> Any:
    return kind(**{name: tuple(value) if isinstance(value, list) else value for name, value in values.items()})

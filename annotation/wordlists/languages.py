"""Adding, correcting, removing, ordering and grouping languages."""

import re
from collections.abc import Mapping, Sequence

from django.db.models import Max

from annotation.access.scope import Scope
from annotation.errors import Conflict
from annotation.history.editing import editing
from annotation.wordlists.lists import add_entry, correct_entry, remove_entry
from annotation.wordlists.models import Language
from annotation.wordlists.ordering import language_order
from annotation.wordlists.words import MAX_TYPED_LENGTH, typed
from engine.errors import InputError


def add_language(scope: Scope, name: str, glottocode: str = "", group: str = "") -> Language:
    with editing(scope, "add language") as draft:
        language = Language(name=name, glottocode=_checked_glottocode(glottocode), group=_checked_group(group))
        if language.group:
            language.rank = scope.dataset.languages.filter(group=language.group).aggregate(last=Max("rank"))["last"]
        add_entry(draft, language)
    return language


def correct_language(scope: Scope, language_id: int, version: int | None, **given: str) -> Language:
    """Any of `name`, `glottocode` and `group`."""
    checks = {"glottocode": _checked_glottocode, "group": _checked_group}
    return correct_entry(scope, Language, language_id, version, given, checks)


def remove_language(scope: Scope, language_id: int, version: int | None) -> None:
    remove_entry(scope, Language, language_id, version)


def arrange_languages(
    scope: Scope,
    order: Sequence[int] | None,
    groups: Mapping[int, str] | None = None,
    *,
    revision: int | None = None,
) -> None:
    """`order` names every language by its id; `None` leaves the order to groups and similarity.

    `revision` is the dataset's, when the languages were seen.
    """
    with editing(scope, "arrange languages") as draft:
        languages = {language.pk: language for language in scope.dataset.languages.all()}
        if revision is not None and (
            changed := Language.all_objects.filter(dataset=scope.dataset, version__gt=revision)
        ):
            raise Conflict(f"{changed[0].name} has been changed since you opened the list. Reload it.")
        if (order is not None and sorted(order) != sorted(languages)) or not set(groups or {}) <= set(languages):
            raise InputError("An order must name each of the dataset’s languages once.")
        shown = list(language_order(draft.dataset))
        for language_id, group in (groups or {}).items():
            draft.update(languages[language_id], group=_checked_group(group))
        regrouped = bool(draft.changes)
        reordered = order is None or list(order) != shown
        if reordered:
            ranks = {language_id: rank for rank, language_id in enumerate(order or [])}
            for language in languages.values():
                draft.update(language, rank=ranks.get(language.pk))
        verb = "Ordered and grouped" if regrouped and reordered else "Ordered" if reordered else "Grouped"
        draft.summary = f"{verb} the languages{' automatically' * (order is None)}"


def _checked_glottocode(text: str) -> str:
    code = typed(text).lower()
    if code and not re.fullmatch(r"[a-z0-9]{4}[1-9][0-9]{3}", code):
        raise InputError(f"“{code}” is no Glottocode: those have four letters and four digits, as stan1295.")
    return code


def _checked_group(text: str) -> str:
    if len(group := typed(text)) > MAX_TYPED_LENGTH:
        raise InputError(f"A group’s name may have up to {MAX_TYPED_LENGTH} letters.")
    return group

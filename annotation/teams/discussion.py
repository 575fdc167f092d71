"""Comments on a concept, a word or a set."""

import re
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.review.models import Judgment
from annotation.review.queue import visible_sheets
from annotation.teams.checks import checked_text
from annotation.teams.models import Comment, Notice
from annotation.teams.notices import notify
from annotation.wordlists.models import Form
from engine.errors import InputError

MENTION = re.compile(r"(?<![\w.])@([\w.@+-]+)")


def comments_of(scope: Scope) -> QuerySet[Comment]:
    """The layer's comments, oldest first."""
    comments = Comment.objects.filter(layer=scope.layer, concept__removed=False).exclude(concept__in=scope.hidden)
    return comments.select_related("author", "concept").order_by("pk")


def comments_on(scope: Scope, concept_id: int) -> QuerySet[Comment]:
    """With those that were made on its sets under other concepts."""
    sets = Judgment.objects.filter(form__concept=concept_id).values("cognate_set")
    return comments_of(scope).filter(Q(concept=concept_id) | Q(cognate_set__in=sets))


def in_threads(comments: Iterable[Comment]) -> list[Comment]:
    """Each reply after the comment that it answers."""
    return sorted(comments, key=lambda comment: (comment.reply_to_id or comment.pk, comment.pk))


@transaction.atomic
def add_comment(
    scope: Scope,
    concept_id: int,
    text: str,
    *,
    form_id: int | None = None,
    set_id: int | None = None,
    reply_to: int | None = None,
) -> Comment:
    """A reply is about what it answers. Those mentioned as @name are told, and so are those it may answer."""
    scope.require(Role.ANNOTATOR)
    concept = get_object_or_404(visible_sheets(scope).select_related("concept"), concept=concept_id).concept
    others = comments_on(scope, concept_id)
    comment = Comment(layer=scope.layer, author=scope.user, text=checked_text(text, "comment"))
    if reply_to is None:
        comment.concept, comment.form_id, comment.cognate_set_id = concept, form_id, set_id
        comment.about = _about(scope, concept_id, form_id, set_id)
    elif answered := others.filter(pk=reply_to).first():
        comment.concept, comment.form_id, comment.cognate_set_id = (
            answered.concept,
            answered.form_id,
            answered.cognate_set_id,
        )
        comment.about, comment.reply_to_id = answered.about, answered.reply_to_id or answered.pk
    else:
        raise InputError("The comment that this answers has been deleted.")
    alike = others.filter(concept=comment.concept, form=comment.form_id, cognate_set=comment.cognate_set_id)
    asking = Notice.objects.filter(recipient=scope.user, comment__in=others)
    waiting = {*alike.values_list("author", flat=True), *asking.values_list("author", flat=True)}
    comment.save()
    mentioned = _mentioned(scope, comment.text)
    where = f"{comment.about} in “{comment.concept.name}”" if comment.about else f"“{comment.concept.name}”"
    url = scope.url("concept", comment.concept_id, comment=comment.pk)
    notify(scope, mentioned, f"mentioned you on {where}", url, comment.text, comment)
    notify(scope, waiting - mentioned, f"replied on {where}", url, comment.text, comment)
    return comment


def remove_comment(scope: Scope, comment_id: int) -> None:
    """Someone else's takes a curator."""
    comment = get_object_or_404(comments_of(scope), pk=comment_id)
    scope.require(Role.ANNOTATOR if comment.author == scope.user else Role.CURATOR)
    comment.delete()


def _about(scope: Scope, concept_id: int, form_id: int | None, set_id: int | None) -> str:
    if form_id is None and set_id is None:
        return ""
    if form_id is not None and set_id is not None:
        raise InputError("A comment is about a word or about a set, not both.")
    forms = Form.objects.filter(concept=concept_id).select_related("language").order_by("pk")
    if set_id is None:
        forms = forms.filter(pk=form_id)
    else:
        forms = forms.filter(pk__in=Judgment.objects.filter(layer=scope.layer, cognate_set=set_id).values("form"))
    form = forms.first()
    if form is None:
        raise InputError(f"This concept has no such {'word' if set_id is None else 'set'}.")
    return f"{'' if set_id is None else 'the set of '}{form.language.name} {form.text}"


def _mentioned(scope: Scope, text: str) -> set[int]:
    """A full stop or dash after a name is punctuation, unless the name itself ends in one."""
    members = list(scope.dataset.memberships.values_list("user__username", "user"))
    written = {name.casefold() for found in MENTION.findall(text) for name in (found, found.rstrip(".-"))}
    return {user_id for name, user_id in members if name.casefold() in written}

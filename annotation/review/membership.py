"""What becomes of judgments and sets when words change places."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef
from django.shortcuts import get_object_or_404

from annotation.access.scope import Scope
from annotation.history.draft import Draft
from annotation.review.models import CognateSet, Judgment


def reassign(draft: Draft, judgment: Judgment, set_id: int, *, alone: bool = True, keeps_company: bool = False) -> None:
    """A citation vouches for the word's company under its concept, and a file's other columns for its old set.

    So the citations go unless the word `keeps_company`, and the columns go if it leaves that set `alone`.
    """
    draft.update(
        judgment,
        cognate_set_id=set_id,
        author_id=draft.scope.user.pk,
        proposal_id=None,
        in_bulk=False,
        sources=judgment.sources if keeps_company else [],
        extra={} if alone else judgment.extra,
        stale=judgment.stale or bool(judgment.alignment),
    )


def members_of(draft: Draft, cognate_set: CognateSet) -> list[Judgment]:
    """All that the set holds at this point of the edit, under any concept, removed words included."""
    draft.flush()
    return list(Judgment.all_objects.filter(cognate_set=cognate_set, removed=False).select_related("form"))


def fold(draft: Draft, source: CognateSet, target: CognateSet) -> None:
    """The target takes over the source's members, notes and citations. The source keeps its row, with a pointer."""
    present = members_of(draft, target)
    held, concepts = {(one.form_id, one.span) for one in present}, {one.form.concept_id for one in present}
    for judgment in members_of(draft, source):
        if (judgment.form_id, judgment.span) in held:
            draft.remove(judgment)
        else:
            reassign(draft, judgment, target.pk, alone=False, keeps_company=judgment.form.concept_id not in concepts)
    draft.update(
        target,
        proto_form=joined(" / ", target.proto_form, source.proto_form),
        note=joined("\n", target.note, source.note),
        sources=list(dict.fromkeys([*target.sources, *source.sources])),
    )
    draft.update(source, removed=True, merged_into_id=target.pk)


def retire_emptied(draft: Draft, set_ids: Collection[int]) -> None:
    """Remove those of these sets that have no member left. One that says anything of its own stays, without words."""
    if not set_ids:
        return
    draft.flush()
    members = Judgment.all_objects.filter(cognate_set=OuterRef("pk"), removed=False)
    for emptied in CognateSet.objects.filter(~Exists(members), pk__in=set_ids):
        if emptied.proto_form or emptied.note or emptied.sources or emptied.extra:
            draft.remarks.append(f"set {emptied.identifier} stays, without words")
        else:
            draft.remove(emptied)


def living_heir(scope: Scope, set_id: int) -> CognateSet:
    """The set itself or, if it has been merged, the one that holds its words now. That may have been removed."""
    found: CognateSet = get_object_or_404(CognateSet.all_objects, layer=scope.layer, pk=set_id)
    passed = {found.pk}
    while found.removed and found.merged_into and found.merged_into.pk not in passed:
        found = found.merged_into
        passed.add(found.pk)
    return found


def joined(separator: str, *texts: str) -> str:
    return separator.join(dict.fromkeys(text for text in texts if text))

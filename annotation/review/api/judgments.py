from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotation.access.models import Role
from annotation.api.fields import (
    Extra,
    Id,
    Input,
    Many,
    Output,
    Row,
    Span,
    Strings,
    Text,
    TextList,
    Version,
    VersionSeen,
)
from annotation.api.routes import Call, Routes
from annotation.explore.sets import describe_set
from annotation.review import bulk
from annotation.review.membership import living_heir
from annotation.review.models import CognateSet, Judgment, Loan

routes = Routes("Judgments")


class JudgmentSerializer(Row):
    form = serializers.IntegerField(source="form_id")
    set = serializers.IntegerField(source="cognate_set_id")
    span = Span()
    doubt = serializers.BooleanField()
    alignment = TextList(help_text="A person's, or the file's. The machine's is on the concept's sheet.")
    stale = serializers.BooleanField(help_text="The word or its set has changed since it was aligned or sliced.")
    note = serializers.CharField()
    sources = TextList()
    author = serializers.CharField(source="author.username", allow_null=True, help_text="Null if it came with a file.")
    proposal = serializers.IntegerField(source="proposal_id", allow_null=True, help_text="The one that it accepted.")
    in_bulk = serializers.BooleanField(help_text="Its proposal was accepted together with other concepts'.")
    extra = Extra()


class JudgmentFilter(Input):
    form = Id(required=False)
    set = Id(required=False, source="cognate_set")
    concept = Id(required=False, source="form__concept")
    language = Id(required=False, source="form__language")
    doubt = serializers.BooleanField(required=False)
    author = serializers.CharField(required=False, source="author__username")


class Decision(Input):
    set = Id(required=False, source="cognate_set")
    new_set = serializers.CharField(
        required=False, max_length=200, help_text="In place of `set`: judgments that share this label get one new set."
    )
    doubt = serializers.BooleanField(required=False)
    alignment = Strings(required=False, help_text="The segments, with `-` for gaps. Empty leaves it to the machine.")
    note = Text()
    sources = Strings(required=False, help_text="Keys of the bibliography, as `Key` or `Key[pages]`.")


class NewJudgment(Decision):
    form = Id()
    span = Span(required=False)
    form_version = Version(required=False, help_text="The version of the form that you read. Needed with `span`.")
    also = serializers.BooleanField(required=False, help_text="Add it beside the judgments that the word has.")


class JudgmentChange(Decision):
    version = Version()


class NamedJudgmentChange(JudgmentChange):
    id = Id()


class JudgmentSeen(VersionSeen):
    id = Id()


class JudgmentBatch(Input):
    add = Many(NewJudgment(), bulk.MAX_JUDGMENTS, default=list)
    change = Many(NamedJudgmentChange(), bulk.MAX_JUDGMENTS, default=list)
    withdraw = Many(JudgmentSeen(), bulk.MAX_JUDGMENTS, default=list)
    labels = serializers.ChoiceField(
        ["concept", "dataset"],
        default=None,
        help_text="Where a `new_set` holds: within one concept, or across all. Needed if one stands under several.",
    )


class StoredJudgment(Output):
    id = serializers.IntegerField()
    version = serializers.IntegerField()
    form = serializers.IntegerField(source="form_id")
    set = serializers.IntegerField(source="cognate_set_id")


class BatchOutcome(Output):
    edit = serializers.IntegerField(source="edit.number", allow_null=True, help_text="Null if nothing changed.")
    added = StoredJudgment(many=True, help_text="In the order of the request.")
    changed = StoredJudgment(many=True)


class SetSerializer(Row):
    proto_form = serializers.CharField()
    note = serializers.CharField()
    sources = TextList()
    ignored_columns = serializers.ListField(child=serializers.IntegerField(), help_text="Of its alignment, from 0.")
    extra = Extra()


class SetChange(VersionSeen):
    proto_form = Text(500)
    note = Text()
    sources = Strings(required=False)


class SetFilter(Input):
    identifier = serializers.CharField(required=False)
    concept = Id(required=False)


class LoanSerializer(Output):
    form = serializers.IntegerField(source="form_id")
    lender = serializers.CharField(source="source", help_text="The language or word that it was borrowed from.")


@routes.get("judgments/", Role.VIEWER, query=JudgmentFilter, page=JudgmentSerializer)
def list_judgments(call: Call) -> QuerySet[Judgment]:
    """A judgment puts a word, or one of its morphemes, in a set. A word without one is unjudged."""
    return Judgment.objects.filter(layer=call.scope.layer, **call.query)


@routes.post("judgments/", Role.ANNOTATOR, body=NewJudgment, returns=JudgmentSerializer, status=201)
def add_judgment(call: Call) -> Judgment:
    """If the word or morpheme has a judgment, the answer is 409: change that one."""
    (added,) = bulk.judge(call.scope, add=[bulk.Addition(**call.body)]).added
    return added


@routes.post("judgments/bulk/", Role.ANNOTATOR, body=JudgmentBatch, returns=BatchOutcome)
def judge_in_bulk(call: Call) -> bulk.Outcome:
    """Up to 10,000 judgments as one edit, which can be undone. If any is refused, none is stored."""
    return bulk.judge(
        call.scope,
        [bulk.Addition(**one) for one in call.body["add"]],
        [bulk.Amendment(**one) for one in call.body["change"]],
        [bulk.Withdrawal(**one) for one in call.body["withdraw"]],
        call.body["labels"],
    )


@routes.get("judgments/<int:judgment_id>/", Role.VIEWER, returns=JudgmentSerializer)
def get_judgment(call: Call, judgment_id: int) -> Judgment:
    return get_object_or_404(Judgment.objects, layer=call.scope.layer, pk=judgment_id)


@routes.patch("judgments/<int:judgment_id>/", Role.ANNOTATOR, body=JudgmentChange, returns=JudgmentSerializer)
def change_judgment(call: Call, judgment_id: int) -> Judgment:
    _require_known(call, judgment_id)
    (changed,) = bulk.judge(call.scope, change=[bulk.Amendment(id=judgment_id, **call.body)]).changed
    return changed


@routes.delete("judgments/<int:judgment_id>/", Role.ANNOTATOR, query=VersionSeen)
def withdraw_judgment(call: Call, judgment_id: int) -> None:
    _require_known(call, judgment_id)
    bulk.judge(call.scope, withdraw=[bulk.Withdrawal(id=judgment_id, **call.query)])


@routes.get("sets/", Role.VIEWER, query=SetFilter, page=SetSerializer)
def list_sets(call: Call) -> QuerySet[CognateSet]:
    """`judgments/?set=` lists a set's members. Sets are merged and split on a concept's sheet."""
    sets = CognateSet.objects.filter(layer=call.scope.layer)
    if concept := call.query.pop("concept", None):
        sets = sets.filter(pk__in=Judgment.objects.filter(form__concept=concept).values("cognate_set"))
    return sets.filter(**call.query)


@routes.get("sets/<int:set_id>/", Role.VIEWER, returns=SetSerializer)
def get_set(call: Call, set_id: int) -> CognateSet:
    """For a set that has been merged, the one that holds its words now."""
    found = living_heir(call.scope, set_id)
    if found.removed:
        raise Http404("That set has been removed.")
    return found


@routes.patch("sets/<int:set_id>/", Role.ANNOTATOR, body=SetChange, returns=SetSerializer)
def change_set(call: Call, set_id: int) -> CognateSet:
    return describe_set(call.scope, set_id, **call.body)


@routes.get("loans/", Role.VIEWER, page=LoanSerializer)
def list_loans(call: Call) -> QuerySet[Loan]:
    """The words that are marked as borrowed."""
    return Loan.objects.filter(layer=call.scope.layer, form__removed=False)


def _require_known(call: Call, judgment_id: int) -> None:
    """One that someone has withdrawn is still known, and gives a conflict."""
    get_object_or_404(Judgment.all_objects, layer=call.scope.layer, pk=judgment_id)

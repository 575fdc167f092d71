from typing import Any

from rest_framework import serializers

from annotation.access.models import Role
from annotation.api.fields import Output
from annotation.api.routes import Call, Routes
from annotation.review.api.sheets import SheetView, board_asked_for
from annotation.review.correspondences import explain_pair
from annotation.review.odds import Odds
from annotation.review.similar import similar_words

routes = Routes("Review")


class EvidenceWanted(SheetView):
    row = serializers.CharField(help_text="Its key.")
    other = serializers.CharField(required=False, help_text="The key of a row to align it with.")


class WithSet(Output):
    letter = serializers.CharField()
    probability = serializers.FloatField(help_text="The mean, with the set's words.")


class WithRow(Output):
    row = serializers.CharField()
    probability = serializers.FloatField()


class ExampleSerializer(Output):
    concept = serializers.CharField(source="left.concept")
    left = serializers.CharField(source="left.text")
    right = serializers.CharField(source="right.text")
    is_judged = serializers.BooleanField()


class AlignedColumn(Output):
    left = serializers.CharField()
    right = serializers.CharField()
    out_of = serializers.IntegerField(help_text="The other concepts in which the left sound stands against anything.")
    examples = ExampleSerializer(many=True, help_text="One for each other concept that shows this correspondence.")


class SimilarWordSerializer(Output):
    form = serializers.IntegerField(source="form.pk")
    concept = serializers.IntegerField(source="form.concept_id")
    text = serializers.CharField(source="form.text")
    set = serializers.IntegerField(source="set_id", allow_null=True)


class Evidence(Output):
    sets = WithSet(many=True)
    rows = WithRow(many=True)
    columns = AlignedColumn(many=True, help_text="Of its alignment with `other`.")
    similar = SimilarWordSerializer(many=True, help_text="Under other concepts.")


@routes.get("sheets/<int:concept_id>/evidence/", Role.VIEWER, query=EvidenceWanted, returns=Evidence)
def get_evidence(call: Call, concept_id: int) -> dict[str, Any]:
    """Why a word is where it is."""
    board = board_asked_for(call, concept_id)
    row, odds = board.row(call.query["row"]), Odds(board)
    return {
        "sets": [{"letter": group.letter, "probability": share} for group, share in odds.with_sets(row)],
        "rows": [{"row": other.key, "probability": share} for other, share in odds.with_words(row)],
        "columns": explain_pair(board, row, board.row(call.query["other"])) if "other" in call.query else [],
        "similar": similar_words(board, row),
    }

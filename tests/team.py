"""Setting a team and its rounds up for a test."""

from collections import defaultdict

from annotation.access.scope import open_scope
from annotation.review import judging
from annotation.teams import rounds
from tests.site import LANGUAGES, board_of, key_of, seen

GERMANIC = "English German Dutch Swedish"
ROMANCE = "Italian Spanish"


def concept_ids(scope, *names):
    return [scope.dataset.concepts.get(name=name).pk for name in names]


def judge(scope, concept, *sets, accept=True):
    """Each set is the names of its languages, parted by spaces."""
    for languages in sets:
        board = board_of(scope, concept)
        judging.split(scope, seen(board), [key_of(board, language) for language in languages.split()])
    if accept:
        judging.accept(scope, seen(board_of(scope, concept)))


def sets_of(scope, concept):
    """The judged sets, as `judge` takes them."""
    members = defaultdict(list)
    for judgment in scope.layer.judgments.filter(form__concept__name=concept).select_related("form__language"):
        members[judgment.cognate_set_id].append(judgment.form.language.name)
    return {" ".join(sorted(names, key=LANGUAGES.index)) for names in members.values()}


def blind_round(curator, people, *concepts, with_proposals=False):
    """The round, and then each person at work in their own layer."""
    user_ids = [person.user.pk for person in people]
    round_ = rounds.open_round(
        curator, "Pilot", concept_ids(curator, *concepts), user_ids, with_proposals=with_proposals
    )
    layers = dict(round_.layers.values_list("owner", "pk"))
    return round_, *(open_scope(one.user, one.dataset.pk, layer_id=layers[one.user.pk]) for one in people)

"""Whether what a tree or a curve rests on has changed since it was built."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from django.db.models import Max

from annotation.access.scope import Scope
from annotation.detection.models import Proposal
from annotation.history.models import Touch
from annotation.review.queue import sheets_of
from annotation.trees.analyses import SUBGROUPS, plain_languages
from annotation.trees.first_release import first_fingerprints, is_of_first_release, may_have_changed
from annotation.trees.models import Analysis
from annotation.wordlists.models import Concept, Layer
from annotation.wordlists.steady import steady_reading
from annotation.wordlists.store import load_wordlist
from engine.cognates.result import Detection
from engine.cognates.settings import Settings
from engine.formats.newick import parse_newick
from engine.trees.comparison import subgroup_tree
from engine.trees.fingerprints import Fingerprint, fingerprints
from engine.trees.tree import Clade, Node, is_inner, split_lengths

WORDS, JUDGMENTS, PROPOSALS = CAUSES = Fingerprint("words or loan marks", "judgments", "proposals")
ABSENT = Fingerprint("", "", "")
EITHER = "words or judgments"


@dataclass(frozen=True, slots=True)
class Changes:
    concepts: Counter[str] = field(default_factory=Counter)  # each under the first of the causes that it has
    subgroups: bool = False  # those that a curve was measured against
    out_of_date: bool | None = False  # None where that cannot be told

    @property
    def count(self) -> int:
        return self.concepts.total()

    @property
    def only_sets(self) -> bool:
        return bool(self.concepts) and set(self.concepts) <= {JUDGMENTS, PROPOSALS}

    @property
    def in_words(self) -> str:
        counts = [(cause, count) for cause in (*CAUSES, EITHER) if (count := self.concepts[cause])]
        parts = [f"the {cause} of {count:,} concept{'s' * (count > 1)}" for cause, count in counts]
        parts += ["the dataset’s subgroups"] * self.subgroups
        return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def changes_since(scope: Scope, analyses: Iterable[Analysis]) -> dict[int, Changes]:
    """For each analysis, by its id. A snapshot never changes, so no edit puts what was built from one out of date."""
    found = {analysis: Changes() for analysis in analyses}
    with steady_reading():
        built = [analysis for analysis in found if analysis.is_done and analysis.revision is not None]
        for analysis, concepts in _changed_concepts(scope, built).items():
            subgroups = _subgroups_differ(scope, analysis)
            is_outdated = subgroups or (bool(concepts) and not analysis.from_snapshot)
            is_unsure = not (is_outdated or analysis.from_snapshot) and may_have_changed(analysis)
            found[analysis] = Changes(concepts, subgroups, None if is_unsure else is_outdated)
    return {analysis.pk: changes for analysis, changes in found.items()}


def changes_of(scope: Scope, analysis: Analysis) -> Changes:
    return changes_since(scope, [analysis])[analysis.pk]


def shown_proposals(layer: Layer) -> dict[str, int]:
    """The id of the proposal that each concept's page shows for whole words."""
    return dict(sheets_of(layer).exclude(proposal=None).values_list("concept__identifier", "proposal"))


def _changed_concepts(scope: Scope, analyses: list[Analysis]) -> dict[Analysis, Counter[str]]:
    """Only the concepts that were edited or have another proposal are read, and once for all analyses."""
    if not analyses:
        return {}
    edited = _last_edits(scope, min(analysis.revision or 0 for analysis in analyses))
    shown = shown_proposals(scope.layer) if any(analysis.proposals for analysis in analyses) else {}
    suspects = {
        analysis: {name for name, number in edited.items() if number > (analysis.revision or 0)}
        | {name for name, pk in shown.items() if analysis.proposals and analysis.proposals.get(name) != pk}
        for analysis in analyses
    }
    if not (wanted := set().union(*suspects.values())):
        return {analysis: Counter() for analysis in analyses}
    concepts = scope.dataset.concepts.values_list("identifier", "pk")
    wordlist = load_wordlist(scope.layer, whole=False, of_concepts=[pk for name, pk in concepts if name in wanted])
    detection = _detection({pk: name for name, pk in shown.items() if name in wanted})
    known: dict[Hashable, dict[str, Fingerprint]] = defaultdict(dict)

    def causes(analysis: Analysis, names: set[str]) -> Counter[str]:
        settings, then = analysis.settings, analysis.fingerprints
        names = names.intersection(settings.concepts or names)
        if names and is_of_first_release(analysis):
            first = first_fingerprints(wordlist, replace(settings, concepts=tuple(names)))
            return Counter(EITHER for name in names if first.get(name) != then.get(name))
        taken = detection if analysis.proposals else None
        now = known[replace(settings, concepts=(), seed=0), taken is None, analysis.detected]
        if unread := tuple(names.difference(now)):
            now |= fingerprints(wordlist, replace(settings, concepts=unread), taken, detects=analysis.detected)
        return Counter(cause for name in names if (cause := _cause(then.get(name, ABSENT), now.get(name, ABSENT))))

    return {analysis: causes(analysis, names) for analysis, names in suspects.items()}


def _cause(then: Sequence[str], now: Fingerprint) -> str | None:
    return next((cause for cause, old, new in zip(CAUSES, then, now, strict=True) if old != new), None)


def _last_edits(scope: Scope, revision: int) -> dict[str, int]:
    """The number of the last edit of each concept that has had one since."""
    edits = scope.dataset.edits.filter(number__gt=revision)
    touches = Touch.objects.filter(subject=Touch.Subject.CONCEPT, edit__in=edits)
    last = dict(touches.values_list("subject_id").annotate(Max("edit__number")))
    return {name: last[pk] for pk, name in Concept.all_objects.filter(pk__in=last).values_list("pk", "identifier")}


def _detection(concepts: dict[int, str]) -> Detection:
    """Of the proposals with these ids."""
    return Detection(Settings(), {concepts[one.pk]: one.unpack() for one in Proposal.objects.filter(pk__in=concepts)})


def _subgroups_differ(scope: Scope, analysis: Analysis) -> bool:
    if not analysis.job or analysis.job.parameters.get("reference") != SUBGROUPS:
        return False
    chosen = set(analysis.settings.languages)

    def groups(tree: Node) -> tuple[list[str], set[Clade]]:
        names = sorted(name for name in tree.leaf_names() if not chosen or name in chosen)
        return names, {split for split in split_lengths(tree, names) if is_inner(split, len(names))}

    grouped = [replace(one, name=one.id) for one in plain_languages(scope.dataset) if one.group.strip(">; ")]
    return not grouped or groups(subgroup_tree(grouped)) != groups(parse_newick(analysis.newick))

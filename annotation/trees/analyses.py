"""Starting, finding and removing trees, references and curves."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.errors import Conflict
from annotation.exchange.models import Snapshot
from annotation.jobs.models import State
from annotation.jobs.services import cancel_job, start_job
from annotation.trees.models import Analysis, default_name
from annotation.wordlists.models import Dataset, Language
from annotation.wordlists.words import typed
from engine import wordlist as plain
from engine.errors import InputError
from engine.formats.long_export import distinct_names
from engine.formats.newick import parse_newick, to_newick
from engine.trees.comparison import LONGEST_REFERENCE, read_reference, subgroup_tree, tree_text
from engine.trees.rooting import rooted
from engine.trees.selection import check_size, chosen, chosen_outgroup, listed
from engine.trees.settings import TreeSettings
from engine.trees.tree import Node

SUBGROUPS = "subgroups"  # stands for the dataset's own classification wherever a tree's number may stand
TREES = (Analysis.Kind.TREE, Analysis.Kind.REFERENCE)
CURVES = (Analysis.Kind.CURVE,)


def analyses_of(scope: Scope, kinds: Sequence[str] = TREES + CURVES) -> QuerySet[Analysis]:
    found = Analysis.objects.filter(layer=scope.layer, kind__in=kinds).select_related("job", "author", "snapshot")
    return found.defer("snapshot__content").order_by("-pk")


def finished_tree(scope: Scope, tree_id: int) -> Analysis:
    analysis = get_object_or_404(analyses_of(scope, TREES), pk=tree_id)
    if not analysis.is_done:
        raise Conflict(f"There is no tree to show: its job is {analysis.state}.")
    return analysis


def start_tree(
    scope: Scope, settings: TreeSettings, name: str = "", snapshot: Snapshot | None = None, outgroup: Sequence[str] = ()
) -> Analysis:
    draft = Analysis(kind=Analysis.Kind.TREE, name=name, snapshot=snapshot, outgroup=outgroup)
    return _start(scope, draft, settings, "Building a tree")


def start_curve(
    scope: Scope,
    settings: TreeSettings,
    name: str = "",
    snapshot: Snapshot | None = None,
    reference: str = "",
    step: int | None = None,
) -> Analysis:
    """Without a `reference`, each tree is compared with that of one more concept."""
    draft = Analysis(kind=Analysis.Kind.CURVE, name=name, snapshot=snapshot)
    if reference:
        label, tree = reference_tree(scope, reference)
        draft.newick, draft.report = to_newick(tree.renamed(identifiers(scope.dataset))), {"reference": label}
    return _start(scope, draft, settings, "Counting how many concepts are enough", reference=reference, step=step)


@transaction.atomic
def _start(scope: Scope, draft: Analysis, settings: TreeSettings, title: str, **parameters: object) -> Analysis:
    scope.require(Role.ANNOTATOR)
    if not scope.dataset.ready:
        raise Conflict("The dataset is still being imported.")
    if not scope.layer.with_proposals and scope.layer.sealed:
        if settings.sets not in (None, "judged") or settings.detector or settings.sample_sets:
            raise PermissionDenied("This round is without proposals, so a tree can use only your judgments.")
        settings = replace(settings, sets="judged")
    settings = _by_identifier(scope.dataset, settings)
    draft.layer, draft.author, draft.parameters = scope.layer, scope.user, asdict(settings)
    draft.outgroup = chosen_outgroup(plain_languages(scope.dataset), draft.outgroup, settings)
    draft.from_snapshot = draft.snapshot is not None
    draft.name = _checked_name(draft.name or default_name(settings))
    draft.job = start_job(scope, draft.kind, title, **parameters)
    draft.save()
    return draft


def _by_identifier(dataset: Dataset, settings: TreeSettings) -> TreeSettings:
    """Refuses at once a choice that could only fail later."""
    languages = chosen(plain_languages(dataset), settings.languages, "language")
    check_size(len(languages), settings)
    all_concepts = [plain.Concept(*row) for row in dataset.concepts.values_list("identifier", "name")]
    concepts = chosen(all_concepts, settings.concepts, "concept")
    return replace(
        settings,
        languages=settings.languages and tuple(sorted(languages)),
        concepts=settings.concepts and tuple(sorted(concepts)),
    )


def add_reference(scope: Scope, name: str, source: str | UploadedFile) -> Analysis:
    """From Newick or NEXUS."""
    scope.require(Role.ANNOTATOR)
    text = source if isinstance(source, str) else tree_text(source.read(LONGEST_REFERENCE + 1))
    name = name or ("Reference" if isinstance(source, str) else Path(source.name or "Reference").stem[:200])
    tree, unmatched = read_reference(text, plain_languages(scope.dataset))
    notes = [f"Left out, as no language here has the name: {listed(unmatched)}."] if unmatched else []
    return Analysis.objects.create(
        layer=scope.layer,
        kind=Analysis.Kind.REFERENCE,
        name=_checked_name(name),
        author=scope.user,
        newick=to_newick(tree.renamed(identifiers(scope.dataset))),
        report={"languages": len(tree.leaves()), "notes": notes},
    )


def change_tree(
    scope: Scope, analysis: Analysis, *, name: str | None = None, outgroup: Sequence[str] | None = None
) -> None:
    """An empty outgroup puts the root back where it was at first."""
    scope.require(Role.ANNOTATOR)
    if name is not None:
        analysis.name = _checked_name(name)
    if outgroup is not None:
        known = plain_languages(scope.dataset, with_removed=True)
        analysis.outgroup = sorted(chosen(known, outgroup, "language")) if outgroup else []
        tree_of(analysis, leaf_names(scope.dataset))  # refuses an outgroup that cannot root it
    analysis.save(update_fields=["name", "outgroup"])


def role_to_delete(scope: Scope, analysis: Analysis) -> Role:
    return Role.ANNOTATOR if analysis.author_id == scope.user.pk else Role.CURATOR


def delete_analysis(scope: Scope, analysis: Analysis) -> None:
    scope.require(role_to_delete(scope, analysis))
    if analysis.job:
        cancel_job(analysis.job, scope.user)
    analysis.delete()


def tree_of(analysis: Analysis, names: dict[str, str]) -> Node:
    """As it is rooted now, with the languages' present names."""
    tree = parse_newick(analysis.newick).renamed(names)
    return rooted(tree, [names[language] for language in analysis.outgroup]) if analysis.outgroup else tree


def comparable(scope: Scope, but: Analysis | None = None) -> dict[str, str]:
    """What `reference_tree` takes, each with a label."""
    finished = analyses_of(scope, TREES).filter(Q(job=None) | Q(job__state=State.DONE))
    rows = finished.order_by("kind", "-pk").values_list("pk", "name")
    found = {str(pk): f"No. {pk}: {name}" for pk, name in rows if not but or pk != but.pk}
    has_groups = scope.dataset.languages.exclude(group="").values("group").distinct().count() > 1
    return {SUBGROUPS: "The dataset’s subgroups"} | found if has_groups else found


def reference_tree(scope: Scope, reference: str) -> tuple[str, Node]:
    """The name and the tree that a tree's number, or SUBGROUPS, stands for."""
    if reference == SUBGROUPS:
        return "the dataset’s subgroups", subgroup_tree(plain_languages(scope.dataset))
    if not (reference.isascii() and reference.isdigit() and len(reference) < 10):
        raise InputError(f"Choose what to compare with: a tree's number, or “{SUBGROUPS}”.")
    analysis = finished_tree(scope, int(reference))
    return analysis.name, tree_of(analysis, leaf_names(scope.dataset))


def plain_languages(dataset: Dataset, *, with_removed: bool = False) -> list[plain.Language]:
    """Each under the name that its leaf has. One that was removed stays in the trees built before."""
    rows = Language.all_objects.filter(dataset=dataset).order_by("position", "pk")
    languages = {row: plain.Language(row.identifier, row.name, row.glottocode, row.group) for row in rows}
    present = [language for row, language in languages.items() if not row.removed]
    names = distinct_names(languages.values()) | distinct_names(present)
    return [replace(one, name=names[one.id]) for one in (languages.values() if with_removed else present)]


def leaf_names(dataset: Dataset) -> dict[str, str]:
    return {language.id: language.name for language in plain_languages(dataset, with_removed=True)}


def identifiers(dataset: Dataset) -> dict[str, str]:
    return {name: identifier for identifier, name in leaf_names(dataset).items()}


def _checked_name(name: str) -> str:
    if not 0 < len(name := typed(name)) <= 200 or not name.isprintable():
        raise InputError("A name needs from 1 to 200 letters.")
    return name

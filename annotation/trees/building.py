"""What the jobs do. Imported only by a worker, as it brings numba."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from django.db import transaction

from annotation.detection.runs import current_detection, latest_run
from annotation.exchange.models import Snapshot
from annotation.exchange.snapshots import snapshot_wordlist, snapshots_of
from annotation.jobs.attempt import Attempt
from annotation.trees.changes import shown_proposals
from annotation.trees.models import Analysis, Material, Part
from annotation.trees.parts import clear_parts, hold, work_through
from annotation.wordlists.steady import steady_reading
from annotation.wordlists.store import load_wordlist
from engine.cognates.result import Detection
from engine.formats.newick import parse_newick, to_newick
from engine.progress import part_of
from engine.trees.cognacy import UNKNOWN
from engine.trees.curve import Ladder, curve, with_sets
from engine.trees.evidence import Evidence, gather
from engine.trees.fingerprints import fingerprints
from engine.trees.infer import describe, infer, planned_runs
from engine.trees.matrix import Matrix
from engine.trees.programs import PROGRAMS
from engine.trees.rooting import rooted, usable_outgroup
from engine.trees.runs import Run, conclude
from engine.trees.settings import MATRIX_METHODS, TreeSettings
from engine.trees.tree import Node
from engine.wordlist import Wordlist

READ = 0.6  # the share of a built-in method's work that is done once the evidence is gathered


def build_tree(analysis: Analysis, attempt: Attempt) -> None:
    if analysis.settings.method not in MATRIX_METHODS:
        evidence, material = _read(analysis, analysis.settings, attempt)
        found = infer(evidence, progress=part_of(attempt.progress, READ, 1))
        material.distances = found.distances.tobytes() if found.distances is not None else None
        analysis.newick = to_newick(found.tree)
        _finish(analysis, attempt, material)
        return
    if not analysis.parts.exists():  # otherwise a worker has died, and this attempt goes on from there
        evidence, material = _read(analysis, analysis.settings, attempt)
        _store_parts(analysis, material, ((0, run) for run in planned_runs(evidence)), attempt)
    tree, figures = conclude(work_through(analysis, attempt)[0], _languages(analysis), analysis.settings)
    analysis.newick, analysis.report = to_newick(rooted(tree)), analysis.report | figures
    _finish(analysis, attempt)


def build_curve(analysis: Analysis, attempt: Attempt) -> None:
    reference = parse_newick(analysis.newick) if analysis.newick else None
    if analysis.settings.method in MATRIX_METHODS:
        trees, material = _trees_by_program(analysis, reference, attempt), None
    else:
        ladder, material = _ladder(analysis, reference, attempt)
        trees = ladder.joined_trees(part_of(attempt.progress, READ, 0.8))
    points = curve(trees, analysis.report["steps"], reference, part_of(attempt.progress, 0.8, 1))
    analysis.report["points"] = [asdict(point) for point in points]
    _finish(analysis, attempt, material)


def _ladder(analysis: Analysis, reference: Node | None, attempt: Attempt) -> tuple[Ladder, Material]:
    evidence, material = _read(analysis, with_sets(analysis.settings), attempt)
    ladder = Ladder(evidence, reference, attempt.job.parameters["step"])
    analysis.report |= {"ranking": ladder.ranking(), "steps": ladder.steps}
    return ladder, material


def _trees_by_program(analysis: Analysis, reference: Node | None, attempt: Attempt) -> dict[int, Node]:
    if not analysis.parts.exists():
        ladder, material = _ladder(analysis, reference, attempt)
        _store_parts(analysis, material, ladder.planned_runs(), attempt)
    outputs, languages = work_through(analysis, attempt), _languages(analysis)
    concluded = {size: conclude(finished, languages, analysis.settings) for size, finished in outputs.items()}
    analysis.report["unconverged"] = [size for size, (_, run) in concluded.items() if run.get("converged") is False]
    return {size: tree for size, (tree, _) in concluded.items()}


def _read(analysis: Analysis, settings: TreeSettings, attempt: Attempt) -> tuple[Evidence, Material]:
    """Notes in the analysis what was read. The evidence names its languages by their identifiers."""
    if program := PROGRAMS.get(settings.method):
        program.required()
    attempt.progress(0, "Reading the words")
    wordlist, detection = _source(analysis, settings)
    progress = part_of(attempt.progress, 0, 0 if program else READ)
    evidence = gather(wordlist, settings, detection=detection, progress=progress, by_identifier=True)
    analysis.report |= describe(evidence)
    if not evidence.detector:  # no word needed a proposal
        analysis.proposals, detection = {}, None
    analysis.fingerprints = fingerprints(wordlist, evidence.settings, detection, detects=analysis.detected)
    if not analysis.from_snapshot:
        analysis.snapshot = _snapshot_to_cite(analysis, attempt)
    analysis.outgroup = usable_outgroup(analysis.outgroup, evidence.names)
    characters = None if evidence.characters is evidence.cognates else evidence.characters.to_bytes()
    material = Material(analysis=analysis, cognates=evidence.cognates.to_bytes(), characters=characters)
    material.members, material.morphemes = _members(evidence, wordlist)
    return evidence, material


def _source(analysis: Analysis, settings: TreeSettings) -> tuple[Wordlist, Detection | None]:
    """The words, and the proposals that the concept pages show, unless the settings ask for others."""
    takes_proposals = settings.sets != "proposed" and not settings.detector
    if analysis.from_snapshot and analysis.snapshot:
        analysis.revision = analysis.snapshot.revision
        return snapshot_wordlist(analysis.snapshot, proposals=takes_proposals), None
    with steady_reading():
        wordlist = load_wordlist(analysis.layer, whole=False)
        analysis.revision = analysis.layer.dataset.revision
        analysis.proposals = shown_proposals(analysis.layer) if takes_proposals else {}
        return wordlist, current_detection(analysis.layer) if analysis.proposals else None


def _snapshot_to_cite(analysis: Analysis, attempt: Attempt) -> Snapshot | None:
    """One that holds what was read. New proposals raise no revision, so it must also be newer than they are."""
    snapshots = snapshots_of(attempt.scope).filter(revision=analysis.layer.dataset.revision)
    if analysis.proposals and (run := latest_run(analysis.layer, morphemes=False)):
        snapshots = snapshots.filter(created__gte=run.job.ended)
    return snapshots.first()


def _members(evidence: Evidence, wordlist: Wordlist) -> tuple[dict[str, Any], dict[str, Any]]:
    """A Material's `members` and `morphemes`. A span holds only for the segments of now, so they are kept with it."""
    members: dict[str, Any] = {}
    morphemes: dict[str, Any] = {}
    segments = {form.id: form.segments for form in wordlist.forms}
    for sets in evidence.sets:
        members[sets.concept] = by_set = {label: dict[str, str]() for label in sets.labels}
        entries = zip(sets.forms, sets.spans, sets.languages.tolist(), sets.sets.tolist(), strict=True)
        for form, span, language, number in entries:
            if number != UNKNOWN:
                by_set[sets.labels[number]][evidence.names[language]] = form
                if 0 < len(span) < len(segments[form]):
                    morphemes.setdefault(sets.labels[number], {})[form] = (segments[form], span)
    return members, morphemes


def _languages(analysis: Analysis) -> list[str]:
    return Matrix.from_bytes(bytes(Material.objects.get(analysis=analysis).cognates)).names


def _store_parts(analysis: Analysis, material: Material, runs: Iterable[tuple[int, Run]], attempt: Attempt) -> None:
    parts = []
    for concepts, run in runs:
        attempt.progress(0, "Preparing the matrices")
        matrix = run.matrix.to_bytes()
        parts.append(Part(analysis=analysis, concepts=concepts, sample=run.sample, seed=run.seed, matrix=matrix))
    with transaction.atomic():
        hold(attempt)
        _save(analysis, material)
        Part.objects.bulk_create(parts, batch_size=20)


def _finish(analysis: Analysis, attempt: Attempt, material: Material | None = None) -> None:
    with attempt.finishing() as result:
        _save(analysis, material)
        clear_parts(analysis)
        result.update({analysis.kind: analysis.pk}, url=attempt.scope.url(analysis.kind, analysis.pk))


def _save(analysis: Analysis, material: Material | None) -> None:
    analysis.save(update_fields=["snapshot", "revision", "fingerprints", "proposals", "report", "newick", "outgroup"])
    if material:
        material.save()

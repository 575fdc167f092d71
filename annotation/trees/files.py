"""What can be taken away from a tree's page."""

import numpy as np
from django.http import Http404, HttpResponse
from django.utils.text import slugify

from annotation.exchange.exports import Export
from annotation.trees.figure import Figure
from annotation.trees.models import Analysis, Material
from annotation.trees.parts import log_of
from annotation.wordlists.models import Concept
from engine.trees.matrix import Matrix
from engine.trees.paragraph import methods_paragraph
from engine.trees.settings import MATRIX_METHODS
from engine.trees.takeaway import FILES, File, Takeaway


def files_of(analysis: Analysis) -> dict[str, File]:
    has = {"tree"}
    if analysis.kind == Analysis.Kind.TREE:
        has.add("paragraph")
        if analysis.report["characters"]:
            has.add("matrix")
        if analysis.settings.method not in MATRIX_METHODS:
            has.add("distances")
    return {name: file for name, file in FILES.items() if file.needs in has}


def paragraph_of(figure: Figure) -> str | None:
    analysis = figure.analysis
    if analysis.kind != Analysis.Kind.TREE:
        return None
    state = [f"revision {analysis.revision}"]
    if analysis.snapshot:
        state.insert(0, f"snapshot “{analysis.snapshot.name}”")
    if (layer := figure.scope.layer).kind != layer.Kind.TEAM:
        state.insert(0, f"layer “{layer.name}”")
    source = f"the dataset “{figure.scope.dataset.name}” ({', '.join(state)})"
    return methods_paragraph(analysis.report, source, figure.outgroup, figure.beside_outgroup, figure.dissolved_under)


def log_response(analysis: Analysis) -> HttpResponse:
    return HttpResponse(log_of(analysis), content_type="text/plain; charset=utf-8")


def tree_file(figure: Figure, name: str) -> Export:
    """Drawings show the tree as it is being looked at."""
    analysis, dataset = figure.analysis, figure.scope.dataset
    if name not in (files := files_of(analysis)):
        raise Http404(f"This tree has no such file. Choose from {', '.join(files)}.")
    file, matrix, distances = files[name], None, None
    if file.needs in ("matrix", "distances"):
        material = Material.objects.defer("members", "morphemes", "log").get(analysis=analysis)
        concepts = dict(Concept.all_objects.filter(dataset=dataset).values_list("identifier", "name"))
        matrix = Matrix.from_bytes(bytes(material.characters or material.cognates))
        matrix = matrix.with_language_names(figure.names).with_concept_names(concepts)
        if material.distances:
            distances = np.frombuffer(material.distances).reshape(len(matrix.names), -1)
    content = file.content(Takeaway(figure.tree, figure.style(), paragraph_of(figure), matrix, distances))
    return Export(f"{slugify(dataset.name) or 'dataset'}-tree-{analysis.pk}{file.suffix}", file.media_type, content)

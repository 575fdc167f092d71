"""A finished curve, as a table, a plot and files."""

import csv
import io

from django.http import Http404
from django.utils.text import Truncator

from annotation.exchange.exports import Export
from annotation.trees.models import Analysis
from annotation.wordlists.models import Concept
from engine.formats.drawing import Drawing
from engine.formats.plot import plot
from engine.formats.svg import to_svg

CURVE_FILES = {"svg": "image/svg+xml", "pdf": "application/pdf", "csv": "text/csv; charset=utf-8"}
LONGEST_TARGET = 60  # the letters of a reference's name that the plot has room for


def ranked_concepts(analysis: Analysis) -> list[tuple[Concept, float]]:
    """The most stable first."""
    concepts = {one.identifier: one for one in Concept.all_objects.filter(dataset=analysis.layer.dataset_id)}
    return [(concepts[identifier], stability) for identifier, stability in analysis.report.get("ranking", [])]


def curve_drawing(analysis: Analysis) -> Drawing:
    points = [(one["concepts"], one["distance"]) for one in analysis.report["points"] if one["distance"] is not None]
    target = Truncator(analysis.report.get("reference", "the tree of one more concept")).chars(LONGEST_TARGET)
    return plot(points, "Number of concepts, the most stable first", f"Quartet distance from {target}")


def curve_file(analysis: Analysis, suffix: str) -> Export:
    if suffix not in CURVE_FILES or not analysis.is_done:
        raise Http404(f"A finished curve can be had as {', '.join(CURVE_FILES)}.")
    if suffix == "pdf":
        from engine.formats.pdf import to_pdf

        content = to_pdf(curve_drawing(analysis))
    else:
        content = (to_svg(curve_drawing(analysis)) if suffix == "svg" else _table(analysis)).encode()
    return Export(f"curve-{analysis.pk}.{suffix}", CURVE_FILES[suffix], content)


def _table(analysis: Analysis) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, ["concepts", "distance"])
    writer.writeheader()
    writer.writerows(analysis.report["points"])
    return text.getvalue()

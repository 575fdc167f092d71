"""Trees and their settings as the pages show them."""

from collections.abc import Callable
from dataclasses import replace
from html import escape
from typing import Any

from django.utils.safestring import SafeString, mark_safe

from annotation.trees.figure import Figure
from annotation.trees.models import Analysis
from engine.formats.drawing import ROW, Branch, Drawing, Style, draw
from engine.formats.svg import to_svg, unwrapped
from engine.trees.comparison import Comparison
from engine.trees.folding import in_order_of
from engine.trees.settings import CHOICES, MATRIX_METHODS
from engine.trees.tree import Node

PAGE_WIDTH, HALF_WIDTH = 520.0, 330.0
LEAST_TARGET = 12.0  # a branch of no length can still be clicked


def inline_svg(drawing: Drawing, wrap: Callable[[Branch, str], str] = unwrapped) -> SafeString:
    return mark_safe(to_svg(drawing, wrap))  # which escapes every text; `wrap` must escape what it adds


def linked_svg(figure: Figure, selected: int | None) -> SafeString:
    """Every branch is a link to its evidence."""
    address = escape(figure.address())
    address += "&amp;" if "?" in address else "?"
    drawing = draw(figure.tree, replace(figure.style(), width=PAGE_WIDTH))

    def as_link(branch: Branch, markup: str) -> str:
        if branch.node is figure.tree:
            return markup
        number, (end, y) = figure.numbers[branch.node], branch.end
        start = min(branch.start, end - LEAST_TARGET)
        target = (
            f'<rect x="{start:.1f}" y="{y - ROW / 2:.1f}" width="{end - start + 3:.1f}" height="{ROW - 4:g}" rx="3"/>'
        )
        current = ' aria-current="true"' if number == selected else ""
        link = f'id="branch-{number}" href="{address}branch={number}#branch-{number}"{current}'
        return f"<a {link}><title>{escape(_title(branch.node))}</title>{target}{markup}</a>"

    return inline_svg(drawing, as_link)


def side_by_side(figure: Figure, reference: Node, comparison: Comparison) -> dict[str, Any]:
    """Both without lengths, and the reference turned to follow the tree, so that the eye can go across."""
    in_order_of(reference, figure.tree.leaf_names())
    sides = {"tree": (figure.tree, comparison.tree_differs), "reference": (reference, comparison.reference_differs)}
    shown: dict[str, Any] = {}
    for side, (tree, differing) in sides.items():
        captions = {leaf: figure.groups[leaf.name] for leaf in tree.leaves()}
        style = Style(HALF_WIDTH, lengths=False, captions=captions, differing=differing)
        shown[f"{side}_svg"] = inline_svg(draw(tree, style))
        shown[f"{side}_conflicts"] = sum(differing.values())
    return shown


def policies(analysis: Analysis) -> dict[str, str]:
    """The choices that bear on the result, in words."""
    if analysis.kind == Analysis.Kind.REFERENCE:
        return {}
    settings = analysis.settings
    shown = {"method": "Method"}
    if settings.method in MATRIX_METHODS:
        shown["characters"] = "Characters"
    shown["loans"] = "Loans"
    purpose = "Sets for the ranking" if analysis.kind == Analysis.Kind.CURVE else "Sets on branches"
    shown["sets"] = "Cognate sets" if settings.uses_sets else purpose
    if settings.uses_sets or analysis.kind == Analysis.Kind.CURVE:
        shown |= {"doubt": "Doubtful cognates", "morphemes": "Morphemes"}
    return {label: CHOICES[name][choice] for name, label in shown.items() if (choice := getattr(settings, name))}


def _title(node: Node) -> str:
    names = node.leaf_names()
    title = f"{len(names)} languages, from {names[0]} to {names[-1]}" if node.children else node.name
    return title if node.length is None else f"{title}; length {node.length:.3g}"

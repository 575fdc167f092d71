"""The files that a tree, and what it was built from, can be taken away as."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.formats.drawing import Style, draw
from engine.formats.matrices import MATRIX_FORMATS, MatrixFormat
from engine.formats.newick import to_newick
from engine.formats.nexus import distances_to_nexus
from engine.formats.phylip import distances_to_phylip
from engine.formats.svg import to_svg
from engine.trees.matrix import Matrix
from engine.trees.tree import Node


@dataclass(frozen=True, slots=True)
class Takeaway:
    tree: Node
    style: Style
    paragraph: str | None = None
    matrix: Matrix | None = None  # its concepts go by their names
    distances: NDArray[np.float64] | None = None  # between the matrix's languages


@dataclass(frozen=True, slots=True)
class File:
    label: str
    suffix: str
    needs: str  # the field of the Takeaway that it is made of
    write: Callable[..., str | bytes]
    media_type: str = "text/plain; charset=utf-8"

    def content(self, takeaway: Takeaway) -> bytes:
        written = self.write(takeaway)
        return written.encode() if isinstance(written, str) else written


def _pdf(takeaway: Takeaway) -> bytes:
    from engine.formats.pdf import to_pdf

    return to_pdf(draw(takeaway.tree, takeaway.style))


def _matrix_file(format: MatrixFormat) -> File:
    return File(format.label, format.suffix, "matrix", lambda one: format.write(one.matrix))


FILES = {
    "newick": File("Newick", ".nwk", "tree", lambda one: to_newick(one.tree)),
    "svg": File("SVG", ".svg", "tree", lambda one: to_svg(draw(one.tree, one.style)), "image/svg+xml"),
    "pdf": File("PDF", ".pdf", "tree", _pdf, "application/pdf"),
    "methods": File("Methods paragraph", ".methods.txt", "paragraph", lambda one: one.paragraph),
    **{name: _matrix_file(format) for name, format in MATRIX_FORMATS.items()},
    "distances": File(
        "Distances as PHYLIP", ".dist", "distances", lambda one: distances_to_phylip(one.matrix.names, one.distances)
    ),
    "distances-nexus": File(
        "Distances for SplitsTree",
        ".distances.nex",
        "distances",
        lambda one: distances_to_nexus(one.matrix.names, one.distances),
    ),
}

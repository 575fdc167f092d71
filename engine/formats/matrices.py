"""The files that a character matrix can be taken away as."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress

from engine.errors import InputError
from engine.formats import nexus
from engine.formats.long_export import distinct_names
from engine.formats.phylip import label_table, plain_labels, to_phylip
from engine.trees.cognacy import concept_sets
from engine.trees.matrix import MISSING, Matrix, cognate_matrix, varies
from engine.trees.settings import TreeSettings
from engine.wordlist import Wordlist


@dataclass(frozen=True, slots=True)
class MatrixFormat:
    label: str
    suffix: str
    write: Callable[[Matrix], str]


def _rows(matrix: Matrix) -> Matrix:
    """The programs refuse a language without data. It still takes a label, so that one table serves every file."""
    labelled = Matrix(plain_labels(matrix.names), matrix.blocks).with_data()
    if not labelled.names:
        raise InputError("No word is in a cognate set, so the matrix would be empty. Judge some, or use proposals.")
    return labelled


def _for_mrbayes(matrix: Matrix) -> str:
    rows = _rows(matrix)
    return nexus.for_mrbayes(rows.names, rows.states())


def _for_raxml(matrix: Matrix) -> str:
    """Programs that correct for ascertainment refuse a constant column, and a language may have had no other."""
    rows = _rows(matrix)
    states = rows.states()
    varying = states[:, varies(states)]
    if not varying.size:
        raise InputError("No set tells the languages apart, so a PHYLIP matrix would be empty.")
    known = (varying != MISSING).any(axis=1)
    return to_phylip(list(compress(rows.names, known)), varying[known])


MATRIX_FORMATS = {
    "mrbayes": MatrixFormat("NEXUS for MrBayes", ".mrbayes.nex", _for_mrbayes),
    "beast": MatrixFormat("NEXUS for BEAST", ".beast.nex", lambda matrix: nexus.for_beast(_rows(matrix))),
    "splitstree": MatrixFormat(
        "NEXUS for SplitsTree and IQ-TREE", ".splitstree.nex", lambda matrix: nexus.for_splitstree(_rows(matrix))
    ),
    "phylip": MatrixFormat("PHYLIP for RAxML, raxml-ng and IQ-TREE", ".phy", _for_raxml),
    "labels": MatrixFormat("The matrices’ labels and full names", ".labels.txt", lambda one: label_table(one.names)),
}


def matrix_text(matrix: Matrix, format: str) -> str:
    return MATRIX_FORMATS[format].write(matrix)


def judged_matrix(wordlist: Wordlist, settings: TreeSettings | None = None) -> Matrix:
    """The wordlist's judgments, under the policies of `settings`."""
    names = list(distinct_names(wordlist.languages).values())
    sets = concept_sets(wordlist, settings or TreeSettings(sets="judged"))
    return cognate_matrix(names, sets).with_concept_names(distinct_names(wordlist.concepts))

"""The files that a character matrix can be taken away as."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.errors import InputError
from engine.formats import nexus
from engine.formats.long_export import distinct_names
from engine.formats.phylip import plain_labels, to_phylip
from engine.trees.cognacy import concept_sets
from engine.trees.matrix import Matrix, cognate_matrix, varies
from engine.trees.settings import TreeSettings
from engine.wordlist import Wordlist


@dataclass(frozen=True, slots=True)
class MatrixFormat:
    label: str
    suffix: str
    write: Callable[[Matrix], str]


def _for_mrbayes(matrix: Matrix) -> str:
    return nexus.for_mrbayes(plain_labels(matrix.names), matrix.states())


def _for_raxml(matrix: Matrix) -> str:
    """Programs that correct for ascertainment refuse a constant column."""
    states = matrix.states()
    if not varies(states).any():
        raise InputError("No set tells the languages apart, so a PHYLIP matrix would be empty.")
    return to_phylip(plain_labels(matrix.names), states[:, varies(states)])


MATRIX_FORMATS = {
    "mrbayes": MatrixFormat("NEXUS for MrBayes", ".mrbayes.nex", _for_mrbayes),
    "beast": MatrixFormat("NEXUS for BEAST", ".beast.nex", nexus.for_beast),
    "splitstree": MatrixFormat("NEXUS for SplitsTree and IQ-TREE", ".splitstree.nex", nexus.for_splitstree),
    "phylip": MatrixFormat("PHYLIP for RAxML, raxml-ng and IQ-TREE", ".phy", _for_raxml),
}


def matrix_text(matrix: Matrix, format: str) -> str:
    """Languages without any data are left out, as the programs refuse them."""
    matrix = matrix.with_data()
    if not matrix.names:
        raise InputError("No word is in a cognate set, so the matrix would be empty. Judge some, or use proposals.")
    return MATRIX_FORMATS[format].write(matrix)


def judged_matrix(wordlist: Wordlist, settings: TreeSettings | None = None) -> Matrix:
    """The wordlist's judgments, under the policies of `settings`."""
    names = list(distinct_names(wordlist.languages).values())
    sets = concept_sets(wordlist, settings or TreeSettings(sets="judged"))
    return cognate_matrix(names, sets).with_concept_names(distinct_names(wordlist.concepts))

"""From a branch back to the words."""

from dataclasses import dataclass

from annotation.trees.figure import Figure
from annotation.trees.models import Material
from annotation.wordlists.models import Form
from engine.trees.cognacy import PROPOSED
from engine.trees.innovations import Isogloss, branch_evidence
from engine.trees.matrix import Matrix
from engine.trees.tree import Node

EXAMPLES = 3


@dataclass(frozen=True, slots=True)
class SetOnBranch:
    isogloss: Isogloss
    words_inside: list[Form]  # a few examples, as they are spelt now
    words_outside: list[Form]

    @property
    def first_word(self) -> Form:
        return self.words_inside[0]

    @property
    def known_inside(self) -> int:
        return len(self.isogloss.inside) + len(self.isogloss.lacking)

    @property
    def further_outside(self) -> int:
        return len(self.isogloss.outside) - len(self.words_outside)

    @property
    def is_proposed(self) -> bool:
        return self.isogloss.set.startswith(PROPOSED)


@dataclass(frozen=True, slots=True)
class BranchReport:
    number: int
    node: Node
    languages: list[str]
    has_sets: bool
    innovations: list[SetOnBranch]
    against: list[SetOnBranch]


def branch_report(figure: Figure, number: int) -> BranchReport:
    node = figure.branch(number)
    material = Material.objects.filter(analysis=figure.analysis).only("cognates", "members").first()
    if not material:
        return BranchReport(number, node, node.leaf_names(), False, [], [])
    matrix = Matrix.from_bytes(bytes(material.cognates)).with_language_names(figure.names)
    evidence = branch_evidence(figure.tree, node, matrix)

    def examples(isogloss: Isogloss, languages: list[str]) -> list[str]:
        members = material.members[isogloss.concept][isogloss.set]
        return [members[figure.identifiers[name]] for name in languages[:EXAMPLES]]

    chosen = [
        (isogloss, examples(isogloss, isogloss.inside), examples(isogloss, isogloss.outside))
        for isogloss in evidence.innovations + evidence.against
    ]
    wanted = {form for _, inside, outside in chosen for form in inside + outside}
    rows = Form.all_objects.filter(dataset=figure.scope.dataset, identifier__in=wanted)
    forms = {form.identifier: form for form in rows.select_related("concept", "language")}
    sets = [
        SetOnBranch(isogloss, [forms[form] for form in inside], [forms[form] for form in outside])
        for isogloss, inside, outside in chosen
    ]
    count, has_sets = len(evidence.innovations), any(block.labels for block in matrix.blocks)
    return BranchReport(number, node, node.leaf_names(), has_sets, sets[:count], sets[count:])

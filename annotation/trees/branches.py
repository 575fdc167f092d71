"""From a branch back to the words."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.trees.figure import Figure
from annotation.trees.models import Material
from annotation.wordlists.models import Form
from engine.sounds.slices import stretches
from engine.trees.cognacy import PROPOSED
from engine.trees.innovations import Isogloss, branch_evidence
from engine.trees.matrix import Matrix
from engine.trees.tree import Node

EXAMPLES = 3


@dataclass(frozen=True, slots=True)
class Example:
    form: Form  # as it is spelt now
    segments: Sequence[str] = ()  # as the tree read them, where only a morpheme is in the set
    span: Sequence[int] = ()

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        return stretches(self.segments, self.span)

    @property
    def morpheme(self) -> str | None:
        return "".join(text for text, is_in in self.pieces if is_in) or None


@dataclass(frozen=True, slots=True)
class SetOnBranch:
    isogloss: Isogloss
    words_inside: list[Example]  # a few
    words_outside: list[Example]

    @property
    def first_word(self) -> Example:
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
    material = Material.objects.filter(analysis=figure.analysis).only("cognates", "members", "morphemes").first()
    if not material:
        return BranchReport(number, node, node.leaf_names(), False, [], [])
    matrix = Matrix.from_bytes(bytes(material.cognates)).with_language_names(figure.names)
    evidence = branch_evidence(figure.tree, node, matrix)

    def members(isogloss: Isogloss, languages: list[str]) -> list[str]:
        by_language = material.members[isogloss.concept][isogloss.set]
        return [by_language[figure.identifiers[name]] for name in languages[:EXAMPLES]]

    hidden = set(figure.scope.dataset.concepts.filter(pk__in=figure.scope.hidden).values_list("identifier", flat=True))
    innovations, against = (
        [one for one in found if one.concept not in hidden] for found in (evidence.innovations, evidence.against)
    )
    chosen = [
        (isogloss, members(isogloss, isogloss.inside), members(isogloss, isogloss.outside))
        for isogloss in innovations + against
    ]
    wanted = {form for _, inside, outside in chosen for form in inside + outside}
    rows = Form.all_objects.filter(dataset=figure.scope.dataset, identifier__in=wanted)
    forms = {form.identifier: form for form in rows.select_related("concept", "language")}

    def examples(isogloss: Isogloss, names: list[str]) -> list[Example]:
        morphemes = material.morphemes.get(isogloss.set, {})
        return [Example(forms[name], *morphemes.get(name, ())) for name in names]

    sets = [
        SetOnBranch(isogloss, examples(isogloss, inside), examples(isogloss, outside))
        for isogloss, inside, outside in chosen
    ]
    count, has_sets = len(innovations), any(block.labels for block in matrix.blocks)
    return BranchReport(number, node, node.leaf_names(), has_sets, sets[:count], sets[count:])

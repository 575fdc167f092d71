"""A tree as one person is looking at it. Branches go by their number, counted from the root."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from django.http import Http404, QueryDict

from annotation.access.scope import Scope
from annotation.query import number_in
from annotation.trees.analyses import plain_languages, tree_of
from annotation.trees.models import Analysis
from engine.formats.drawing import Style
from engine.trees.folding import clades_of_groups, overview, without_weak_branches
from engine.trees.rooting import beside_outgroup
from engine.trees.tree import Node

OVERVIEW_ROWS = 40


@dataclass(frozen=True, slots=True)
class View:
    """Kept in the address, so that a view can be bookmarked and downloaded."""

    collapsed: frozenset[int] = frozenset()
    least_support: int = 0  # in percent
    lengths: bool = True

    @classmethod
    def from_query(cls, query: QueryDict) -> "View":
        numbers = [word for word in query.get("collapsed", "").split(".") if word.isdecimal() and len(word) < 6]
        least_support = min(number_in(query, "least_support") or 0, 100)
        return cls(frozenset(map(int, numbers)), least_support, query.get("lengths") != "false")

    def query(self) -> dict[str, Any]:
        return {
            "collapsed": ".".join(map(str, sorted(self.collapsed))),
            "least_support": self.least_support or None,
            "lengths": None if self.lengths else "false",
        }


class Figure:
    def __init__(self, scope: Scope, analysis: Analysis, view: View) -> None:
        self.scope, self.analysis, self.view = scope, analysis, view
        languages = plain_languages(scope.dataset, with_removed=True)
        self.names = {language.id: language.name for language in languages}
        self.identifiers = {language.name: language.id for language in languages}
        self.groups = {language.name: language.group for language in languages}
        self.tree = tree_of(analysis, self.names)
        self.numbers = {node: number for number, node in enumerate(self.tree.top_down())}
        self.outgroup = [self.names[language] for language in analysis.outgroup]
        self.beside_outgroup = beside_outgroup(self.tree, self.outgroup)
        self.has_support = any(node.support is not None for node in self.numbers)
        without_weak_branches(self.tree, view.least_support / 100)

    @property
    def dissolved_under(self) -> int:
        """The view's least support, or 0 if every branch has as much."""
        return self.view.least_support if len(list(self.tree.top_down())) < len(self.numbers) else 0

    def branch(self, number: int) -> Node:
        for node in self.tree.top_down():
            if self.numbers[node] == number and node is not self.tree:
                return node
        raise Http404("The tree has no such branch.")

    def style(self) -> Style:
        collapsed = {
            node for node in self.tree.top_down() if node.children and self.numbers[node] in self.view.collapsed
        }
        captions = {leaf: self.groups[leaf.name] for leaf in self.tree.leaves()}
        captions |= {node: self.clade_name(node) for node in collapsed}
        return Style(lengths=self.view.lengths, collapsed=collapsed, captions=captions)

    def clade_name(self, node: Node) -> str:
        """Its own or, where all its languages are of one subgroup, that subgroup's."""
        groups = Counter(self.groups[name] for name in node.leaf_names())
        (group, count), *others = groups.items()
        if node.name or others or not group:
            return node.name
        is_whole = count == sum(self.groups[name] == group for name in self.tree.leaf_names())
        return group if is_whole else f"{group} (part)"

    def address(self, page: str = "tree", *args: object, view: View | None = None, **query: object) -> str:
        return self.scope.url(page, self.analysis.pk, *args, **(view or self.view).query(), **query)

    def foldings(self) -> dict[str, str]:
        """The addresses of ready-made ways to collapse it, where they would change anything."""
        ways = {
            "Collapse subgroups": clades_of_groups(self.tree, self.groups),
            "Overview": overview(self.tree, OVERVIEW_ROWS),
        }
        numbered = {label: frozenset(self.numbers[node] for node in nodes) for label, nodes in ways.items() if nodes}
        return {
            label: self.address(view=replace(self.view, collapsed=collapsed))
            for label, collapsed in (numbered | {"Expand all": frozenset[int]()}).items()
            if collapsed != self.view.collapsed
        }

"""A tree laid out as lines and text, in points from the top left. SVG and PDF both draw this."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from engine.trees.tree import Node

ROW = 18.0
MARGIN = 14.0
NAME_SIZE, SMALL_SIZE = 13.0, 9.0
LETTER_WIDTH = 0.56  # of the font size: enough for Charis SIL's average letter
LABEL_GAP = 8.0

Point = tuple[float, float]


class Colour(StrEnum):
    INK = "#1e2227"
    GREY = "#5a6069"
    CONFLICT = "#c2410c"
    ACCENT = "#17607d"


@dataclass(frozen=True, slots=True)
class Style:
    width: float = 560.0  # from the root to the furthest leaf
    lengths: bool = True  # otherwise all leaves are in one column
    collapsed: Collection[Node] = ()
    captions: Mapping[Node, str] = field(default_factory=dict)  # in grey, after a name
    differing: Mapping[Node, bool] = field(default_factory=dict)  # True where another tree contradicts the branch


@dataclass(frozen=True, slots=True)
class Line:
    points: list[Point]
    colour: Colour = Colour.INK
    weight: float = 1.0
    dashed: bool = False


@dataclass(frozen=True, slots=True)
class Text:
    at: Point  # on the baseline
    text: str
    size: float = NAME_SIZE
    colour: Colour = Colour.INK
    ends_there: bool = False
    caption: str = ""


@dataclass(frozen=True, slots=True)
class Branch:
    node: Node
    start: float
    end: Point
    lines: list[Line]
    texts: list[Text]


@dataclass(frozen=True, slots=True)
class Drawing:
    width: float
    height: float
    branches: list[Branch]
    lines: list[Line]  # what belongs to no branch
    texts: list[Text]


def draw(tree: Node, style: Style) -> Drawing:
    depths = _depths(tree, style.lengths)
    scale = style.width / (max(depths.values()) or 1.0)
    across = {node: 2 * MARGIN + scale * depth for node, depth in depths.items()}
    hidden = {below for node in style.collapsed for child in node.children for below in child.top_down()}
    shown = [node for node in tree.top_down() if node not in hidden]
    tips = [node for node in shown if not node.children or node in style.collapsed]
    down = {node: MARGIN + ROW * (row + 0.5) for row, node in enumerate(tips)}
    for node in reversed(shown):
        if node not in down:
            down[node] = (down[node.children[0]] + down[node.children[-1]]) / 2

    starts = {child: across[node] for node in shown for child in node.children} | {tree: MARGIN}
    branches = [_branch(node, starts[node], across, down, style) for node in shown]
    bottom = MARGIN + ROW * (len(tips) + 1)
    lines, texts = _scale_bar(scale, style.width, bottom) if style.lengths and _has_lengths(tree) else ([], [])
    right = max(_right_edge(text) for branch in branches for text in branch.texts)
    return Drawing(right + MARGIN, bottom + MARGIN, branches, lines, texts)


def _has_lengths(tree: Node) -> bool:
    return any(node.length for node in tree.top_down() if node is not tree)


def _depths(tree: Node, lengths: bool) -> dict[Node, float]:
    depths = {tree: 0.0}
    if lengths and _has_lengths(tree):
        for node in tree.top_down():
            depths.update({child: depths[node] + max(child.length or 0.0, 0.0) for child in node.children})
        return depths
    heights: dict[Node, float] = {}
    for node in tree.bottom_up():
        heights[node] = max((heights[child] + 1 for child in node.children), default=0.0)
    return {node: heights[tree] - height for node, height in heights.items()}


def _branch(node: Node, start: float, across: dict[Node, float], down: dict[Node, float], style: Style) -> Branch:
    x, y = across[node], down[node]
    stem = [(start, y), (x, y)]
    if node not in style.differing:
        lines = [Line(stem)]
    else:
        lines = [
            Line(stem, Colour.CONFLICT, 3.0) if style.differing[node] else Line(stem, Colour.ACCENT, 1.5, dashed=True)
        ]
    texts = []
    caption = style.captions.get(node, "")
    baseline = y + NAME_SIZE / 3
    if not node.children:
        texts.append(Text((x + LABEL_GAP, baseline), node.name, caption=caption))
    elif node in style.collapsed:
        leaves = node.leaves()
        tip = max(x + LABEL_GAP, *(across[leaf] for leaf in leaves))
        lines.append(Line([(x, y), (tip, y - ROW / 3), (tip, y + ROW / 3), (x, y)]))
        name = caption or f"{leaves[0].name} … {leaves[-1].name}"
        texts.append(Text((tip + LABEL_GAP, baseline), name, caption=f"{len(leaves)} languages"))
    else:
        lines.append(Line([(x, down[node.children[0]]), (x, down[node.children[-1]])]))
    if node.children and node.support is not None:
        has_fork = len(node.children) == 2 and node not in style.collapsed
        texts.append(_support(node.support, start, (x, y), has_fork))
    return Branch(node, start, (x, y), lines, texts)


def _support(support: float, start: float, end: Point, has_fork: bool) -> Text:
    """Above its branch. Where that is too short, the parent's line would cross it out, so it goes into the fork."""
    (x, y), percent = end, f"{100 * support:.0f}"
    if has_fork and x - start < 3 + LETTER_WIDTH * SMALL_SIZE * len(percent):
        return Text((x + 3, y + SMALL_SIZE / 3), percent, SMALL_SIZE, Colour.GREY)
    return Text((x - 3, y - 3), percent, SMALL_SIZE, Colour.GREY, ends_there=True)


def _scale_bar(scale: float, width: float, y: float) -> tuple[list[Line], list[Text]]:
    length = 10.0 ** math.floor(math.log10(width / 3 / scale))
    end = 2 * MARGIN + length * scale
    return [Line([(2 * MARGIN, y), (end, y)])], [Text((end + LABEL_GAP, y + 3), f"{length:g}", SMALL_SIZE, Colour.GREY)]


def _right_edge(text: Text) -> float:
    letters = sum(2 if letter >= "\u2e80" else 1 for letter in text.text)  # East Asian letters are square
    return text.at[0] + LETTER_WIDTH * (letters * text.size + len(text.caption) * SMALL_SIZE) + 2 * LABEL_GAP

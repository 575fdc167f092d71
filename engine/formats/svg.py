"""A drawing as SVG."""

import re
from collections.abc import Callable
from html import escape

from engine.formats.drawing import LABEL_GAP, SMALL_SIZE, Branch, Colour, Drawing, Line, Text

FONTS = "'Charis SIL', Charis, 'Doulos SIL', 'Gentium Plus', 'Times New Roman', serif"


def unwrapped(branch: Branch, markup: str) -> str:
    return markup


def to_svg(drawing: Drawing, wrap: Callable[[Branch, str], str] = unwrapped) -> str:
    """`wrap` may put each branch's markup inside something, such as a link."""
    width, height = f"{drawing.width:.0f}", f"{drawing.height:.0f}"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="{FONTS}">',
        *(wrap(branch, _markup(branch.lines, branch.texts)) for branch in drawing.branches),
        _markup(drawing.lines, drawing.texts),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _markup(lines: list[Line], texts: list[Text]) -> str:
    return "".join([*map(_line, lines), *map(_text, texts)])


def _line(line: Line) -> str:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in line.points)
    pattern = 'stroke-dasharray="3 2"' if line.dashed else 'stroke-linecap="square"'
    stroke = f'{_paint("stroke", line.colour)} stroke-width="{line.weight:g}" {pattern}'
    return f'<polyline points="{points}" fill="none" {stroke}/>'


def _text(text: Text) -> str:
    x, y = text.at
    anchor = ' text-anchor="end"' if text.ends_there else ""
    content = _as_xml(text.text)
    if text.caption:
        look = f'dx="{LABEL_GAP:g}" font-size="{SMALL_SIZE:g}" {_paint("fill", Colour.GREY)}'
        content += f"<tspan {look}>{_as_xml(text.caption)}</tspan>"
    look = f'font-size="{text.size:g}" {_paint("fill", text.colour)}{anchor}'
    return f'<text x="{x:.1f}" y="{y:.1f}" {look}>{content}</text>'


def _paint(attribute: str, colour: Colour) -> str:
    """The class lets a page's own style sheet choose the colour."""
    return f'{attribute}="{colour}" class="{colour.name.lower()}"'


def _as_xml(text: str) -> str:
    return escape(re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", text))  # XML cannot hold these

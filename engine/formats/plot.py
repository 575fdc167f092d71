"""A curve of quartet distances, drawn with the same lines and text as a tree."""

import math
from collections.abc import Sequence

from engine.formats.drawing import LETTER_WIDTH, Colour, Drawing, Line, Point, Text

WIDTH, HEIGHT = 660.0, 360.0
LEFT, RIGHT, TOP, BOTTOM = 52.0, 640.0, 36.0, 310.0
TEXT_SIZE, TICK, DOT = 12.0, 4.0, 4.0
MOST_DOTS = 40


def plot(points: Sequence[Point], across: str, up: str) -> Drawing:
    """Both axes start at 0."""
    x_ticks = _ticks(max((x for x, _ in points), default=0.0), least=5)
    y_ticks = _ticks(max((y for _, y in points), default=0.0), least=0.05)

    def place(x: float, y: float) -> Point:
        return LEFT + (RIGHT - LEFT) * x / x_ticks[-1], BOTTOM - (BOTTOM - TOP) * y / y_ticks[-1]

    lines = [Line([(LEFT, TOP), (LEFT, BOTTOM), (RIGHT, BOTTOM)], Colour.GREY)]
    texts = [Text((LEFT / 4, TOP / 2), up, TEXT_SIZE), _centred(((LEFT + RIGHT) / 2, HEIGHT - 10), across, Colour.INK)]
    for tick in x_ticks:
        x, _ = place(tick, 0)
        lines.append(Line([(x, BOTTOM), (x, BOTTOM + TICK)], Colour.GREY))
        texts.append(_centred((x, BOTTOM + 18), f"{tick:g}", Colour.GREY))
    for tick in y_ticks:
        _, y = place(0, tick)
        lines.append(Line([(LEFT - TICK, y), (RIGHT, y)], Colour.GREY, weight=0.2))
        texts.append(Text((LEFT - 2 * TICK, y + 4), f"{tick:g}", TEXT_SIZE, Colour.GREY, ends_there=True))
    if placed := [place(x, y) for x, y in points]:
        lines.append(Line(placed, Colour.ACCENT, weight=1.8))
    if len(placed) <= MOST_DOTS:
        lines += [Line([(x, y), (x + 0.1, y)], Colour.ACCENT, weight=DOT) for x, y in placed]
    return Drawing(WIDTH, HEIGHT, [], lines, texts)


def _ticks(largest: float, least: float) -> list[float]:
    largest = max(largest, least)
    power = 10.0 ** math.floor(math.log10(largest / 5))
    step = next(step for step in (power, 2 * power, 5 * power, 10 * power) if largest / step <= 7)
    return [step * number for number in range(math.ceil(largest / step) + 1)]


def _centred(at: Point, text: str, colour: Colour) -> Text:
    return Text((at[0] - LETTER_WIDTH * TEXT_SIZE * len(text) / 2, at[1]), text, TEXT_SIZE, colour)

"""A drawing as one PDF page of its own size, with Charis SIL embedded so that IPA survives."""

from io import BytesIO
from itertools import groupby
from pathlib import Path

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from engine.formats.drawing import LABEL_GAP, SMALL_SIZE, Branch, Colour, Drawing, Line, Text

FONT_FILE = Path(__file__).with_name("fonts") / "CharisSIL-Regular.ttf"
FONT = "CharisSIL"
EAST_ASIAN_FONT = "STSong-Light"  # one that PDF viewers bring themselves
LONGEST_SIDE = 14_400  # points: viewers refuse a larger page


def to_pdf(drawing: Drawing) -> bytes:
    if FONT not in pdfmetrics.getRegisteredFontNames():
        pdfmetrics.registerFont(UnicodeCIDFont(EAST_ASIAN_FONT))
        pdfmetrics.registerFont(TTFont(FONT, FONT_FILE))
    shrink = min(1.0, LONGEST_SIDE / max(drawing.width, drawing.height))
    file = BytesIO()
    size = (drawing.width * shrink, drawing.height * shrink)
    canvas = Canvas(file, pagesize=size, initialFontName=FONT, invariant=True)
    canvas.translate(0, size[1])
    canvas.scale(shrink, shrink)
    parts: list[Branch | Drawing] = [*drawing.branches, drawing]
    for part in parts:
        for line in part.lines:
            _draw_line(canvas, line)
        for text in part.texts:
            _draw_text(canvas, text)
    canvas.save()
    return file.getvalue()


def _draw_line(canvas: Canvas, line: Line) -> None:
    canvas.setStrokeColor(line.colour.value)
    canvas.setLineWidth(line.weight)
    canvas.setDash([3, 2] if line.dashed else [])
    canvas.setLineCap(0 if line.dashed else 2)
    (x, y), *rest = line.points
    path = canvas.beginPath()
    path.moveTo(x, -y)
    for x, y in rest:
        path.lineTo(x, -y)
    canvas.drawPath(path)


def _draw_text(canvas: Canvas, text: Text) -> None:
    x, y = text.at
    if text.ends_there:
        x -= pdfmetrics.stringWidth(text.text, FONT, text.size)
    end = _write(canvas, x, -y, text.text, text.size, text.colour)
    _write(canvas, end + LABEL_GAP, -y, text.caption, SMALL_SIZE, Colour.GREY)


def _write(canvas: Canvas, x: float, y: float, words: str, size: float, colour: Colour) -> float:
    """Returns where the words end."""
    canvas.setFillColor(colour.value)
    glyphs = pdfmetrics.getFont(FONT).face.charToGlyph
    for in_charis, letters in groupby(words, key=lambda letter: ord(letter) in glyphs):
        font, run = FONT if in_charis else EAST_ASIAN_FONT, "".join(letters)
        canvas.setFont(font, size)
        canvas.drawString(x, y, run)
        x += pdfmetrics.stringWidth(run, font, size)
    return x

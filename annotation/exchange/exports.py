"""A layer or one of its snapshots as a file."""

import io
from dataclasses import dataclass

from django.http import FileResponse, Http404
from django.utils.text import slugify

from annotation.access.scope import Scope
from annotation.exchange.current import current_wordlist
from annotation.exchange.models import Snapshot
from annotation.exchange.snapshots import snapshot_wordlist
from annotation.wordlists.models import Layer
from engine.formats import FORMATS, to_bytes
from engine.formats.files import Format
from engine.formats.matrices import MATRIX_FORMATS, MatrixFormat

# No CSV: a spreadsheet would open it, and take a form such as =ka for a formula.
WORDLIST_FORMATS = {name: each for name, each in FORMATS.items() if name != "csv"}
EXPORT_FORMATS: dict[str, Format | MatrixFormat] = {**WORDLIST_FORMATS, **MATRIX_FORMATS}
# The printable list brings its own styles, and nothing else.
LIST_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'"


@dataclass(frozen=True, slots=True)
class Export:
    name: str
    media_type: str
    content: bytes

    def response(self, *, as_attachment: bool = True) -> FileResponse:
        stream = io.BytesIO(self.content)
        return FileResponse(stream, as_attachment=as_attachment, filename=self.name, content_type=self.media_type)

    def response_to_browser(self) -> FileResponse:
        """The printable list opens as a page; anything else is saved."""
        response = self.response(as_attachment=not self.media_type.startswith("text/html"))
        response.headers["Content-Security-Policy"] = LIST_POLICY
        return response


def export(scope: Scope, format_name: str, *, proposals: bool = False, snapshot: Snapshot | None = None) -> Export:
    """Always the whole dataset. The file's name says whether it holds proposals."""
    if format_name not in EXPORT_FORMATS:
        raise Http404(f"There is no such format. Choose from {', '.join(EXPORT_FORMATS)}.")
    if snapshot is None:
        wordlist = current_wordlist(scope.layer, proposals=proposals)
    elif snapshot.layer_id == scope.layer.pk:
        wordlist = snapshot_wordlist(snapshot, proposals=proposals)
    else:
        raise Http404("There is no such snapshot.")
    parts = [
        wordlist.name[:80],
        "" if scope.layer.kind == Layer.Kind.TEAM else scope.layer.name[:40],
        snapshot.name if snapshot else "",
        "with proposals" if wordlist.proposals else "judgments",
    ]
    name = slugify(" ".join(parts), allow_unicode=True) + EXPORT_FORMATS[format_name].suffix
    media_type = FORMATS[format_name].media_type if format_name in FORMATS else "text/plain; charset=utf-8"
    return Export(name, media_type, to_bytes(wordlist, format_name))

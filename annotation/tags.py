"""Tags and filters that every template has."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from engine.sounds.classes import sound_kind
from engine.wordlist import GAP, Transcription

register = template.Library()

KIND_NAMES = {"1": "tone", "+": "boundary", "0": "unknown"}


@register.simple_tag(takes_context=True)
def page(context: template.RequestContext, name: str, *args: object, **query: object) -> str:
    """Like `url`, for a page of the current dataset and layer. Keywords become its query."""
    request: Any = context.request
    return str(request.scope.url(name, *args, **query))


@register.simple_tag(takes_context=True)
def section(context: template.RequestContext, label: str, name: str, app: str) -> SafeString:
    """A link of the dataset's menu, which is current on every page of its app."""
    request: Any = context.request
    return _link(label, page(context, name), request.resolver_match.func.__module__.split(".")[1] == app)


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, label: str, name: str, *also_current_on: str) -> SafeString:
    request: Any = context.request
    return _link(label, page(context, name), request.resolver_match.url_name in (name, *also_current_on))


@register.simple_tag(takes_context=True)
def sounds(context: template.RequestContext, segments: Iterable[str] | str) -> SafeString:
    """Segments or an aligned row, as cells coloured by sound class."""
    request: Any = context.request
    return sound_cells(segments.split() if isinstance(segments, str) else segments, request.scope.dataset.alphabet)


@register.filter
def percent(share: float | None) -> str:
    """Never 0% or 100%, which no estimate earns."""
    return "" if share is None else f"{min(max(round(100 * share), 1), 99)}%"


def sound_cells(segments: Iterable[str], transcription: Transcription, ignored: Iterable[int] = ()) -> SafeString:
    left_out = set(ignored)
    cells = (_cell(segment, transcription, column in left_out) for column, segment in enumerate(segments))
    return mark_safe(f'<span class="sounds">{"".join(cells)}</span>')


def _link(label: str, address: str, current: bool) -> SafeString:
    return format_html('<a href="{}"{}>{}</a>', address, mark_safe(' aria-current="page"' * current), label)


@lru_cache(maxsize=8192)
def _cell(segment: str, transcription: Transcription, left_out: bool) -> SafeString:
    kind = "gap" if segment == GAP else sound_kind(segment, transcription)
    classes = f"k-{KIND_NAMES.get(kind, kind)}{' left-out' * left_out}{' long' * (len(segment) > 3)}"
    return format_html('<i class="{}">{}</i>', classes, segment)

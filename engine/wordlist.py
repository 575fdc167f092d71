"""The one in-memory wordlist that every reader, method and writer uses.

Identifiers are the source file's own strings. `extra` holds the source columns that have no field here.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

Transcription = Literal["ipa", "asjp"]

# A morpheme, as the 0-based positions of its segments in the form. Empty means the whole word.
Span = tuple[int, ...]

GAP = "-"
BOUNDARIES = frozenset({"+", "_", "#"})


@dataclass(slots=True)
class Language:
    id: str
    name: str
    glottocode: str = ""
    group: str = ""
    extra: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Concept:
    id: str
    name: str
    concepticon_id: str = ""
    extra: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Form:
    id: str
    language: str
    concept: str
    text: str
    segments: tuple[str, ...] = ()
    loan: bool = False
    loan_source: str = ""
    note: str = ""
    sources: tuple[str, ...] = ()
    extra: dict[str, str] = field(default_factory=dict)
    guessed: bool = False  # its file has segments for other words, but these were cut from its spelling


@dataclass(slots=True)
class CognateSet:
    id: str
    proto_form: str = ""
    note: str = ""
    sources: tuple[str, ...] = ()  # BibTeX keys, each with optional pages: "Kroonen2013[509]"
    ignored_columns: tuple[int, ...] = ()  # 0-based alignment columns that are left out
    extra: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Judgment:
    """A form, or one of its morphemes, in a cognate set."""

    form: str
    cognate_set: str
    span: Span = ()
    doubt: bool = False
    alignment: tuple[str, ...] = ()  # the segments of the span, with gaps
    note: str = ""
    sources: tuple[str, ...] = ()
    id: str = ""  # empty where the source gave none
    method: str = ""  # the program that proposed it; empty for a person's judgment
    extra: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Wordlist:
    languages: list[Language]
    concepts: list[Concept]
    forms: list[Form]
    sets: list[CognateSet] = field(default_factory=list)
    judgments: list[Judgment] = field(default_factory=list)  # people's only
    proposals: list[Judgment] = field(default_factory=list)  # a machine's, for words that nobody has judged
    name: str = ""
    transcription: Transcription = "ipa"
    bibliography: str = ""  # BibTeX
    origin: dict[str, Any] = field(default_factory=dict)  # JSON: what else a writer needs to give the source back

    @property
    def is_judged_by_morpheme(self) -> bool:
        return bool(self.judgments) and all(judgment.span for judgment in self.judgments)

    def forms_by_concept(self) -> dict[str, list[Form]]:
        """The forms of every concept that has any, in list order."""
        grouped: dict[str, list[Form]] = {concept.id: [] for concept in self.concepts}
        for form in self.forms:
            grouped[form.concept].append(form)
        return {concept: forms for concept, forms in grouped.items() if forms}

    def word_sets(self) -> dict[str, tuple[str, ...]]:
        """The sets of every judged form: its whole-word sets or, where it has none, those of its morphemes."""
        whole: dict[str, tuple[str, ...]] = {}
        partial: dict[str, tuple[str, ...]] = {}
        for judgment in self.judgments:
            found = partial if judgment.span else whole
            found[judgment.form] = (*found.get(judgment.form, ()), judgment.cognate_set)
        return partial | whole


def morpheme_spans(segments: tuple[str, ...] | list[str]) -> list[Span]:
    """The morphemes between boundary marks. A leading or doubled mark makes no empty one."""
    spans: list[list[int]] = [[]]
    for position, segment in enumerate(segments):
        if segment in BOUNDARIES:
            spans.append([])
        else:
            spans[-1].append(position)
    return [tuple(span) for span in spans if span]

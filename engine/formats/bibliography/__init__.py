"""BibTeX and biblatex in; out, the plain BibTeX that CLDF's tools read."""

from engine.formats.bibliography.blocks import entry_keys
from engine.formats.bibliography.entries import Bibliography, Entry, merge_bibliographies, with_entries
from engine.formats.bibliography.references import reference

__all__ = ["Bibliography", "Entry", "entry_keys", "merge_bibliographies", "reference", "with_entries"]

"""Wordlists in and out. A format's heavy libraries are imported only when a file needs them."""

from engine.formats.files import FORMATS, format_of, read, read_bytes, survey, to_bytes, write
from engine.formats.reading import Options, Reading

__all__ = ["FORMATS", "Options", "Reading", "format_of", "read", "read_bytes", "survey", "to_bytes", "write"]

"""Wordlists in and out. A format's heavy libraries are imported only when a file needs them."""

from engine.formats.files import read, read_bytes, to_bytes, write
from engine.formats.reading import Options, Reading

__all__ = ["Options", "Reading", "read", "read_bytes", "to_bytes", "write"]

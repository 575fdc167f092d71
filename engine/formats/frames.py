"""Wordlists to and from pandas, for notebooks."""

import numpy as np
import pandas as pd

from engine.formats.cells import nfc
from engine.formats.long_export import long_rows
from engine.formats.reading import Options, Reading, Report, Sheet
from engine.formats.tables import read_table
from engine.formats.text import INVISIBLE, numbered
from engine.wordlist import Wordlist


def from_frame(frame: pd.DataFrame, options: Options | None = None) -> Reading:
    """Reads the frame as a sheet whose row 1 is the header, so that `form_rows[id] - 2` is a form's position."""
    if any(frame.index.names):
        frame = frame.reset_index(drop=any(name in frame.columns for name in frame.index.names))
    records = [list(frame.columns), *frame.itertuples(index=False, name=None)]
    rows = numbered([_text(value) for value in record] for record in records)
    return read_table(Sheet(rows, "Data frame"), options or Options(), Report())


def to_frame(wordlist: Wordlist) -> pd.DataFrame:
    """The columns of the TSV export, with ID and COGID as integers."""
    header, *rows = long_rows(wordlist)
    return pd.DataFrame(rows, columns=header).astype({name: int for name in ("ID", "COGID") if name in header})


def _text(value: object) -> str:
    if isinstance(value, list | tuple | np.ndarray):  # Parquet gives lists as arrays
        return " ".join(map(_text, value))
    if pd.isna(value) is True:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return nfc(INVISIBLE.sub("", str(value)))

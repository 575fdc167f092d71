"""The folder that holds a site's database, job queue and secret key."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    folder = Path(os.environ.get("COGNATEWEB_DATA") or user_data_path("cognateweb")).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def local_database(folder: Path) -> Path:
    """Made here, as SQLite would let everyone read it, and a folder that was named by hand may let them in."""
    path = folder / "cognateweb.sqlite3"
    if not path.exists():
        path.touch(mode=0o600)
    return path


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        # Linked into place when whole, so that processes starting together agree on one key.
        with tempfile.TemporaryDirectory(dir=folder) as drafts, suppress(FileExistsError):
            draft = Path(drafts, "key")
            draft.touch(mode=0o600)
            draft.write_text(secrets.token_urlsafe(50))
            path.hardlink_to(draft)
    return path.read_text()

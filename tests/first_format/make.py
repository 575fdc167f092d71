"""Writes the files of this folder: `python -m tests.first_format.make`.

They stand for data that people hold. Once that format is released, never make them again: add a folder for the next.
"""

import argparse
import lzma
import os
import tempfile
from pathlib import Path

import orjson

from cognateweb.site import open_site

FOLDER = Path(__file__).parent


def main(scratch):
    os.environ.pop("DATABASE_URL", None)
    os.environ["CELERY_BROKER_URL"] = "memory://localhost"
    open_site(argparse.Namespace(data=scratch))
    from django.apps import apps

    from annotation.accounts.services import create_token
    from annotation.archive.backup import back_up
    from annotation.archive.packing import pack_dataset
    from tests.project import make_project, portrait
    from tests.site import make_user

    project = make_project(make_user("owner"))
    create_token(project.user, "script")
    back_up(Path(scratch, "backup"))
    (FOLDER / "site.sqlite3.xz").write_bytes(lzma.compress(Path(scratch, "backup").read_bytes()))
    (FOLDER / "archive.zip").write_bytes(pack_dataset(project.dataset))
    ours = [model for model in apps.get_models() if model.__module__.startswith("annotation")]
    rows = {model._meta.label: model._base_manager.count() for model in ours}
    (FOLDER / "expected.json").write_bytes(orjson.dumps({"rows": rows, "portrait": portrait(project)}) + b"\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)

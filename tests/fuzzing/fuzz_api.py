"""schemathesis on every operation of the API: `pytest tests/fuzzing/fuzz_api.py -s`.

It takes minutes, so its name keeps it out of the suite. FUZZ_OPTIONS passes further options to `schemathesis run`.
"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from django.db import transaction

from annotation.accounts.services import create_token
from annotation.api.endpoint import Endpoint
from tests import site
from tests.api import Api
from tests.project import make_project

HERE = Path(__file__).parent
LISTS = {
    "language": "languages/",
    "concept": "concepts/",
    "form": "forms/",
    "judgment": "judgments/",
    "set": "sets/",
    "layer": "layers/",
    "run": "runs/",
    "proposal": "proposals/",
    "snapshot": "snapshots/",
    "round": "rounds/",
    "comment": "comments/",
    "invitation": "invitations/",
    "user": "members/",
    "tree": "trees/",
    "curve": "curves/",
    "job": "/jobs/",
}


@pytest.fixture
def known_ids(user, live_server):
    scope = make_project(user)
    api = Api(scope)
    api.post("invitations/", role="viewer")
    api.post("runs/", method="edit", use_judgments=False)
    api.post("trees/", method="nj-pmi", resamples=3)
    api.post("curves/", method="nj-pmi")
    site.finish_jobs()
    ids = {name: [row["id"] for row in api.rows(path)] for name, path in LISTS.items()}
    return ids | {"dataset": [scope.dataset.pk], "number": [edit["number"] for edit in api.rows("edits/")]}


@pytest.fixture
def fuzz(user, live_server, tmp_path):
    def run(*options, **variables):
        command = [sys.executable, "-m", "schemathesis.cli", "--config-file", HERE / "schemathesis.toml", "run"]
        command += [f"{live_server.url}/api/v1/schema/", *options, *shlex.split(os.environ.get("FUZZ_OPTIONS", ""))]
        environment = os.environ | {"TOKEN": create_token(user, "fuzzing"), **variables}
        assert subprocess.run(command, env=environment, cwd=tmp_path).returncode == 0

    return run


def test_with_real_ids_and_versions(fuzz, known_ids, monkeypatch):
    """Every write is rolled back, so that the ids and versions hold to the end."""
    write = Endpoint._write

    def write_and_roll_back(*arguments):
        with transaction.atomic():
            response = write(*arguments)
            transaction.set_rollback(True)
        return response

    monkeypatch.setattr(Endpoint, "_write", write_and_roll_back)
    fuzz("--phases=coverage,fuzzing", SCHEMATHESIS_HOOKS=str(HERE / "steering.py"), KNOWN_IDS=json.dumps(known_ids))


def test_in_sequences_of_calls(fuzz, known_ids):
    fuzz("--phases=stateful", "--max-time=420", "--exclude-operation-id=revoke_token")

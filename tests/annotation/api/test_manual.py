"""The examples of docs/api.md, as they stand, against a real server and worker."""

import os
import re
import subprocess
import sys
from pathlib import Path

from annotation.accounts.services import create_token
from engine.formats import read, write
from tests import site
from tests.needs import program

MANUAL = (Path(__file__).parents[3] / "docs" / "api.md").read_text()


def example(language):
    (code,) = re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)
    return code


def test_the_examples_go_from_upload_to_export(live_server, worker, user, tmp_path):
    program("curl")
    program("jq")
    write(site.small_wordlist(), tmp_path / "words.zip")
    environment = os.environ | {"SITE": live_server.url, "TOKEN": create_token(user, "manual")}
    for command in (["sh", "-c", example("sh")], [sys.executable, "-c", example("python")]):
        subprocess.run(command, env=environment, cwd=tmp_path, check=True, timeout=600)

    proposed, judged = (read(tmp_path / name).wordlist for name in ("proposed.zip", "judged.zip"))
    assert (len(proposed.proposals), len(proposed.judgments)) == (30, 0)
    assert (len(judged.proposals), len(judged.judgments)) == (0, 30)
    assert len((tmp_path / "pairs.tsv").read_text().splitlines()) == 1 + 5 * 15

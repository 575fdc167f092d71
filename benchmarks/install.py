"""Installs the last commit from a wheel and from a git URL, outside the checkout, and puts each to work.

usage: python -m benchmarks.install

Each serves, detects and builds a tree, with no kernel compiled beforehand. The wheel's site is then backed up while it
runs, and restored into Postgres if that is installed.
"""

import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.made_up import made_up_file
from tests.live_site import LiveSite, Visitor, laptop_site, team_site
from tests.servers import scratch_folder

CHECKOUT = Path(__file__).resolve().parents[1]
DATASETS = "/api/v1/datasets/"


def quietly(*command: object, **options: object) -> None:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)


def build_wheel(scratch: Path) -> Path:
    quietly(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", scratch, f"git+{CHECKOUT.as_uri()}")
    return next(scratch.glob("cognateweb-*.whl"))


def install(folder: Path, source: object) -> Path:
    quietly(sys.executable, "-m", "venv", folder / "venv")
    quietly(folder / "venv/bin/pip", "install", "--constraint", CHECKOUT / "constraints.txt", source)
    return folder / "venv/bin"


def exports(client: Visitor, dataset: int) -> list[bytes]:
    answers = [client.get(f"{DATASETS}{dataset}/export/{name}/?proposals=true") for name in ("cldf", "tsv")]
    assert all(answer.status == 200 for answer in answers)
    return [answer.content for answer in answers]


def put_to_work(site: LiveSite) -> tuple[Visitor, int, str]:
    start, words = time.monotonic(), site.folder / "words.tsv"
    words.write_bytes(made_up_file(8, 60, judged=0.25))
    assets = re.findall(r'"(/static/[^"]+)"', Visitor(site.port).get(site.first_account_path()).text)
    assert assets and all(Visitor(site.port).get(path).status == 200 for path in assets)
    client = site.new_client("tester")
    dataset = client.finish(client.upload(DATASETS, words.name, words.read_bytes()))
    client.finish(client.post(f"{DATASETS}{dataset}/runs/"))
    proposed = time.monotonic() - start
    client.finish(client.post(f"{DATASETS}{dataset}/trees/"))
    site.run("detect", words, "detected.tsv")
    site.run("tree", words, "tree.nwk")
    assert (site.folder / "tree.nwk").read_text().count("Language") == 8
    assert "Compiling" in site.web.log.read_text()
    return client, dataset, f"{proposed:.0f}"


def move_to_postgres(site: LiveSite, client: Visitor, dataset: int, programs: Path) -> str:
    if not (shutil.which("redis-server") and shutil.which("psql")):
        return "not tried: Postgres or Redis is missing"
    site.run("backup", "backup.sqlite3")
    (folder := site.folder / "team").mkdir()
    with team_site(folder, queues=[], program=site.program) as team:
        team.run("restore", site.folder / "backup.sqlite3")
        moved = Visitor(team.port)
        moved.headers = client.headers
        assert exports(moved, dataset) == exports(client, dataset)
        deployed = {"COGNATEWEB_URL": "https://cognates.example", "DJANGO_SETTINGS_MODULE": "cognateweb.settings"}
        check = [programs / "django-admin", "check", "--deploy", "--fail-level", "WARNING"]
        quietly(*check, env=team.environment | deployed, cwd=folder)
    return "identical exports; `check --deploy` is clean"


def main() -> None:
    print("| installed from | serves, detects, builds a tree | first proposals, s | restored into Postgres |")
    print("|---|---|--:|---|")
    with scratch_folder() as scratch:
        for name, source in (("wheel", build_wheel(scratch)), ("git", f"git+{CHECKOUT.as_uri()}")):
            (folder := scratch / name).mkdir()
            programs = install(folder, source)
            with laptop_site(folder, program=[programs / "cognateweb"]) as site:
                client, dataset, seconds = put_to_work(site)
                moved = move_to_postgres(site, client, dataset, programs) if name == "wheel" else ""
            print(f"| {name} | yes | {seconds} | {moved} |", flush=True)


if __name__ == "__main__":
    main()

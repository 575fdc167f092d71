"""`cognateweb serve` and `cognateweb web`, as real processes."""

import lzma
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.live_site import LiveSite, Visitor, laptop_site
from tests.servers import children_of, running, wait_until
from tests.site import PASSWORD, site_environment

ROOT = Path(__file__).parents[2]
ON_POSTGRES = os.environ.get("DATABASE_URL", "").startswith("postgres")
on_a_laptop = pytest.mark.skipif(ON_POSTGRES, reason="the run on SQLite covers the laptop's set-up")


def has_ended(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return not state.strip() or state.strip().startswith("Z")


@on_a_laptop
def test_a_laptop_from_its_first_start_through_a_crash(tmp_path):
    with laptop_site(tmp_path) as site:
        link, browser = site.first_account_path(), Visitor(site.port)
        assert browser.get("/").headers["Location"].startswith("/login/")
        browser.get(link)
        browser.submit(link, username="ada", password1=PASSWORD, password2=PASSWORD)
        assert "No wordlist yet" in browser.get("/").text
        assert Visitor(site.port).get(link).status == 302, "the link works once"
        assert browser.get("/static/css/base.css").status == 200
        assert not any(
            (tmp_path / "data" / name).stat().st_mode & 0o077 for name in ("secret-key", "cognateweb.sqlite3")
        )
        assert "--port" in site.run("serve", "--port", site.port, check=False).stderr

        victim, _ = children_of(site.web.process.pid)
        os.kill(victim, 9)
        workers = wait_until(
            lambda: len(found := set(children_of(site.web.process.pid)) - {victim}) == 2 and found, "a new worker"
        )
        site.web.process.kill()
        wait_until(lambda: all(map(has_ended, workers)), "the workers to end with the site")

        site.web.start()
        job = browser.submit("/uploads/demo/")  # still logged in
        wait_until(lambda: browser.get(job.headers["Location"]).status == 302, "a worker to import the demo")
        assert site.web.log.read_text().count(link) == 1
        site.web.stop()
        assert site.web.process.returncode == 0


@on_a_laptop
def test_a_database_is_backed_up_before_it_is_upgraded(tmp_path):
    site, path = LiveSite(tmp_path, data=tmp_path), tmp_path / "cognateweb.sqlite3"
    path.write_bytes(lzma.decompress((ROOT / "tests/first_format/site.sqlite3.xz").read_bytes()))
    with closing(sqlite3.connect(path)) as database:
        database.executescript("DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'")
    said = site.run("archive", "export", 1, "moved.zip").stderr
    (backup,) = (tmp_path / "backups").iterdir()
    assert str(backup) in said

    other = LiveSite(tmp_path, data=tmp_path / "other")
    other.run("restore", backup)
    assert "/datasets/2/" in other.run("archive", "import", "moved.zip", "--owner", "owner").stdout
    assert not (tmp_path / "other" / "backups").exists()


@pytest.mark.django_db(transaction=True)
def test_behind_a_proxy_the_site_insists_on_https_and_passes_djangos_checks(tmp_path):
    site = LiveSite(tmp_path, **site_environment(), COGNATEWEB_URL="https://cognates.example")
    check = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    subprocess.run(check, env=site.environment, check=True)
    with running(site.server(*(["web", "--processes", "1"] if ON_POSTGRES else ["serve"]))):
        browser = Visitor(site.port)
        assert browser.get("/healthz").json()["status"] == "ok"
        assert browser.get("/login/", Host="cognates.example").headers["Location"] == "https://cognates.example/login/"
        assert browser.get("/login/", Host="other.example", X_Forwarded_Proto="https").status == 400
        page = browser.get("/login/", Host="cognates.example", X_Forwarded_Proto="https")
        assert page.status == 200
        assert browser.cookies["cognateweb_csrf"]["secure"]
        assert "default-src 'self'" in page.headers["Content-Security-Policy"]
        assert f"https://cognates.example{site.first_account_path()}" in site.web.log.read_text()

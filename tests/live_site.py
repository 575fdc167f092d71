"""The site as people run it: real processes, reached over HTTP."""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from http.cookies import SimpleCookie
from urllib.parse import urlencode

from tests.processes import child_environment
from tests.servers import Postgres, Redis, Service, free_port, running, wait_until

COGNATEWEB = (sys.executable, "-m", "cognateweb")
SITE_VARIABLES = ("DATABASE_URL", "CELERY_BROKER_URL", "DJANGO_SETTINGS_MODULE", "COGNATEWEB_URL")


@dataclass(frozen=True)
class Answer:
    status: int  # 0 where the site could not be reached
    headers: dict
    content: bytes

    @property
    def text(self):
        return self.content.decode()

    def json(self):
        assert 200 <= self.status < 300, (self.status, self.content[:500])
        return json.loads(self.content)


class Visitor:
    """A browser without scripts or, with a token, a client of the API."""

    def __init__(self, port, token=None):
        self.port, self.cookies = port, SimpleCookie()
        self.headers = {"Authorization": f"Token {token}"} if token else {}

    def send(self, method, path, body=None, **headers):
        headers |= self.headers | {"Cookie": "; ".join(f"{name}={one.value}" for name, one in self.cookies.items())}
        if csrf := self.cookies.get("cognateweb_csrf"):
            headers["X-CSRFToken"] = csrf.value
        connection = HTTPConnection("127.0.0.1", self.port, timeout=300)
        try:
            connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
            response = connection.getresponse()
            for cookie in response.headers.get_all("Set-Cookie", []):
                self.cookies.load(cookie)
            return Answer(response.status, dict(response.headers), response.read())
        except (OSError, HTTPException):
            return Answer(0, {}, b"")
        finally:
            connection.close()

    def get(self, path, **headers):
        return self.send("GET", path, **headers)

    def submit(self, path, **fields):
        return self.send("POST", path, urlencode(fields), Content_Type="application/x-www-form-urlencoded")

    def post(self, path, **body):
        return self.send("POST", path, json.dumps(body), Content_Type="application/json")

    def upload(self, path, name, content):
        boundary = os.urandom(16).hex()
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        body = head.encode() + content + f"\r\n--{boundary}--\r\n".encode()
        return self.send("POST", path, body, Content_Type=f"multipart/form-data; boundary={boundary}")

    def job(self, job_id):
        answer = self.get(f"/api/v1/jobs/{job_id}/")
        return answer.json() if answer.status == 200 else {"state": "unknown"}

    def await_job(self, job_id, states=("done", "failed", "cancelled"), every=0.3):
        return wait_until(lambda: (job := self.job(job_id))["state"] in states and job, f"job {job_id}", 600, every)

    def finish(self, started):
        """Waits for the job that an answer names, and returns the answer's id."""
        job = self.await_job(started.json()["job"])
        assert job["state"] == "done", job["error"]
        return started.json()["id"]


class Web(Service):
    def __init__(self, command, port, log, **options):
        super().__init__([*command, "--port", port], log, **options)
        self.port = port

    def is_ready(self):
        return Visitor(self.port).get("/healthz").status != 0


class LiveSite:
    def __init__(self, folder, program=COGNATEWEB, data=None, **variables):
        self.folder, self.program, self.port = folder, program, free_port()
        outer = {name: value for name, value in child_environment().items() if name not in SITE_VARIABLES}
        self.environment = outer | {"COGNATEWEB_DATA": str(data or folder / "data"), **variables}
        self.web = self.postgres = self.redis = None
        self.workers = []

    def run(self, *words, check=True):
        """A `cognateweb` command, on this site."""
        command = [*self.program, *map(str, words)]
        done = subprocess.run(command, env=self.environment, cwd=self.folder, capture_output=True, text=True)
        assert not check or done.returncode == 0, done.stderr
        return done

    def new_client(self, name):
        self.run("user", "add", name, "--no-password")
        return self.client_of(name)

    def client_of(self, name):
        return Visitor(self.port, self.run("user", "token", name).stdout.split()[-1])

    def first_account_path(self):
        return wait_until(lambda: re.search(r"/start/\w+/", self.web.log.read_text()), "the first link")[0]

    def server(self, *words):
        self.web = Web(
            [*self.program, *words], self.port, self.folder / "web.log", env=self.environment, cwd=self.folder
        )
        return self.web

    def worker(self, *words, **variables):
        """With a data folder of its own, as on another machine."""
        name = f"worker-{len(self.workers)}"
        environment = self.environment | {"COGNATEWEB_DATA": str(self.folder / name), **variables}
        self.workers.append(Service([*self.program, "worker", *words], self.folder / f"{name}.log", env=environment))
        return self.workers[-1]


@contextmanager
def laptop_site(folder, **options):
    site = LiveSite(folder, **options)
    with running(site.server("serve")):
        yield site


@contextmanager
def team_site(folder, queues=("quick", "long"), database_folder=None, **options):
    """The commands of docker-compose.yml, as plain processes."""
    with ExitStack() as services:
        postgres = Postgres(database_folder or folder / "postgres", folder / "postgres.log")
        redis = Redis(folder / "redis.log")
        site = LiveSite(folder, DATABASE_URL=postgres.url, CELERY_BROKER_URL=redis.url, **options)
        site.postgres, site.redis = postgres, redis
        for service in (postgres, redis, site.server("web"), *(site.worker("--queue", queue) for queue in queues)):
            services.enter_context(running(service))
        yield site

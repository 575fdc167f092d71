"""A worker that knows two more kinds of job."""

import argparse
import os
import signal
import time

from cognateweb.cli import main
from cognateweb.site import open_site


def kill_worker(attempt):
    os.kill(os.getpid(), signal.SIGKILL)


def wait_the_first_time(attempt):
    while attempt.job.attempts == 1:
        attempt.progress(0.5, "Waiting")
        time.sleep(0.05)
    with attempt.finishing():
        pass


if __name__ == "__main__":
    open_site(argparse.Namespace(data=None), migrate=False)
    from annotation.jobs.kinds import job_kind

    job_kind("killer")(kill_worker)
    job_kind("slow")(wait_the_first_time)
    main(["worker", "--queue", "long", "--exit-with-parent"])

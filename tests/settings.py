"""The site's own settings, on a data folder that lasts as long as the test run."""

import atexit
import os
import shutil
import tempfile

os.environ["COGNATEWEB_DATA"] = tempfile.mkdtemp(prefix="cognateweb-tests-")
atexit.register(shutil.rmtree, os.environ["COGNATEWEB_DATA"], ignore_errors=True)

from cognateweb.settings import *  # noqa: E402, F403
from cognateweb.settings import DATA_FOLDER, DATABASES  # noqa: E402

# A file, so that workers can open it too; and a name of its own, so that test runs can share a server.
database = DATABASES["default"]
on_sqlite = database["ENGINE"].endswith("sqlite3")
database["TEST"] = {"NAME": str(DATA_FOLDER / "test.sqlite3") if on_sqlite else f"test_cognateweb_{os.getpid()}"}
database["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

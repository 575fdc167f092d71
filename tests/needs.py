"""What a test needs from outside the repository."""

import os
import shutil
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


def shared(relative):
    """A path in the folder of public data beside the checkout. The test skips without it."""
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"../shared/{relative} is not there")
    return path


def program(*names):
    """The first of these programs on PATH. Without one the test skips, or in CI fails."""
    for name in names:
        if found := shutil.which(name):
            return found
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")

"""Outside programs that some tests need."""

import os
import shutil

import pytest


def need(program):
    """The program's path. Without it a user's run skips the test, and CI fails."""
    path = shutil.which(program)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return path

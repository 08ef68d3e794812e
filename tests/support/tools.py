"""Outside programs that some tests need."""

import os
import shutil
import subprocess

import pytest


def need(program):
    """The program's path. Without it a user's run skips the test, and CI fails."""
    path = shutil.which(program)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return path


def compiled(path):
    """The PDF of a LaTeX file, which must compile with no overfull box or lost letter."""
    command = [need("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", path.name]
    result = subprocess.run(command, cwd=path.parent, capture_output=True, check=False)
    log = path.with_suffix(".log").read_text(errors="replace")
    assert result.returncode == 0, log[-1500:]
    assert [line for line in log.splitlines() if line.startswith(("Overfull", "Missing ch"))] == []
    return path.with_suffix(".pdf").read_bytes()

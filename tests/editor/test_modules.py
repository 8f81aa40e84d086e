"""Runs the tests of the editor's modules that need no browser."""

import subprocess
from pathlib import Path

import pytest


@pytest.mark.parametrize("name", ["state", "words"])
def test_a_pure_module_passes_its_tests_in_node(name):
    script = Path(__file__).with_name(f"{name}.test.mjs")
    done = subprocess.run(["node", script], capture_output=True, encoding="utf-8", timeout=200, check=False)
    assert done.returncode == 0, done.stdout + done.stderr

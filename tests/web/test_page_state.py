import subprocess
from pathlib import Path


def test_the_transitions_of_a_pages_state():
    script = Path(__file__).with_name("transitions.test.mjs")
    done = subprocess.run(["node", script], capture_output=True, encoding="utf-8", timeout=200, check=False)
    assert done.returncode == 0, done.stdout + done.stderr

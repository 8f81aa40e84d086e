"""The proof at a tiny size, and what its generated libraries hold."""

import random
import subprocess
import sys
from pathlib import Path

import pytest

import undercroft
from scripts.proof import shipped
from scripts.proof.order import prove_order
from scripts.proof.subjects import SUBJECTS
from scripts.proof.tally import Tally
from scripts.proof.trial import Trial
from tests.support.libraries import documents, encounter, make_library, recipe
from tests.support.proof.making import KINDS, random_file
from undercroft.engine.finish.keys import shared_keys
from undercroft.engine.generator import generators
from undercroft.library.folders import folders


def test_generated_libraries_have_every_kind_of_file_every_generator_and_every_shared_key():
    assert KINDS.keys() == folders().keys()
    rng = random.Random(0)
    recipes = [random_file(rng, f"recipes/{name}") for name in KINDS["recipes"][1] for _ in range(10)]
    assert {each["generator"] for each in recipes} == generators().keys() == shipped.GENERATORS.keys()
    for_plug_ins = {"steps", "settings", "combat"}
    assert {key.name for key in shared_keys()} - for_plug_ins <= {key for each in recipes for key in each}


@pytest.mark.slow
def test_the_command_judges_every_subject_and_writes_the_generated_libraries(tmp_path):
    command = [sys.executable, "-m", "scripts.proof", "--processes", "1", "--write", tmp_path]
    command += [f"{name}=1" for name in SUBJECTS]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count(", 0 faults") == len(SUBJECTS)
    assert all(words in done.stdout for words in ("keys of branches", "from a release", "changed, it has the file"))
    assert undercroft.load(tmp_path / "libraries-0").hash != undercroft.load(next(tmp_path.glob("*-edit-0-*"))).hash


def trial_of(files, **keys):
    return Trial(make_library(files), documents(files), Tally(), "test", **keys)


@pytest.mark.parametrize(("may_refuse", "faults", "refusals"), [(True, 0, 1), (False, 1, 0)])
def test_only_a_generated_library_may_refuse_a_seed(may_refuse, faults, refusals):
    files = recipe(require=[{"encounter": "huge"}]) | {"encounters/huge": encounter("." * 30)}
    trial = trial_of(files, may_refuse=may_refuse)
    assert trial.level("keep", 1, 1, {}) is None
    assert (len(trial.tally.faults), trial.tally.counts["levels refused/unmet-requirement"]) == (faults, refusals)


@pytest.mark.slow
def test_a_level_that_differs_when_it_is_made_alone_is_a_fault():
    trial = trial_of({})
    first, second = (trial.level("keep", 1, depth, {}) for depth in (1, 2))
    prove_order(trial, [first, second | {"things": []}], is_released=True)
    (fault,) = trial.tally.faults
    assert "'depth': 2" in fault and "differs when it is made alone" in fault

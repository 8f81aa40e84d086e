"""The subjects that are generated: libraries of flows, and libraries with every kind of file."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from scripts.proof.order import prove_order, write_files
from scripts.proof.tally import Json, Tally
from scripts.proof.trial import Trial
from tests.support.branching import levels_by_place
from tests.support.proof.judging.edits import UNEXPLAINED, changed_levels
from tests.support.proof.making import KINDS, ONLY_FLOWS, generated_library
from tests.support.proof.making.edits import random_edit
from tests.support.proof.making.recipes import GENERATORS, LEAD
from undercroft import Library

FLOW_LEVELS, RUNS, EDITS = 24, 10, 8
"""What is made of each library: levels of `graphs`, runs of `branching`, and edits of `libraries`."""
KINDS_OF = {"graphs": ONLY_FLOWS, "branching": KINDS, "libraries": KINDS}
_RELEASED = 4
"""One library in so many is also released."""


def _trial(number: int, tally: Tally, kinds: Json = KINDS) -> Trial:
    files, library = generated_library(number, kinds)
    problems = library.check(sample=False)
    trial = Trial(library, files, tally, f"number {number}", may_refuse=True, warnings={each.code for each in problems})
    tally.blame(trial.name, (f"check says {each}" for each in problems if each.severity == "error"))
    tally.count("judged", ["libraries"])
    return trial


def _options(seed: int) -> Json:
    return {"flags": ["calm"]} if seed % 5 == 4 else {}


def prove_graphs(number: int, tally: Tally) -> None:
    trial = _trial(number, tally, ONLY_FLOWS)
    for seed in range(FLOW_LEVELS):
        trial.level("grid" if seed % 2 else "maze", seed, seed // 2 % 6 + 1, _options(seed))


def prove_branching(number: int, tally: Tally) -> None:
    trial = _trial(number, tally)
    for seed in range(RUNS):
        trial.run(LEAD, seed, _options(seed))


def prove_library(number: int, tally: Tally) -> None:
    """Judges a run and two levels of each generator, makes them again in another order, and then tries edits."""
    trial, rng = _trial(number, tally), random.Random(f"order of {number}")
    earlier_faults = len(tally.faults)
    runs = (trial.run(LEAD, seed, _options(seed)) for seed in range(number, number + 3))
    run = next(filter(None, runs), None)
    levels = [*levels_by_place(run).values()] if run else []
    for recipe in GENERATORS:
        for options in ({}, {"visit": 1}):
            depth = rng.randint(1, trial.files[f"recipes/{recipe}"]["depths"])
            levels += filter(None, [trial.level(recipe, number, depth, options)])
    prove_order(trial, rng.sample(levels, len(levels)), is_released=number % _RELEASED == 0)
    if run and len(tally.faults) == earlier_faults:
        for name, ref, data in _edits(number, trial.files, trial.library):
            _prove_edit(trial, run, name, ref, data)


def _edits(number: int, files: Json, library: Library) -> Iterator[tuple[str, str, Json | None]]:
    """Yields each edit's name, the file's ref, and its new data. Each is an edit of the library as it was generated."""
    rng = random.Random(f"edits of {number}")
    for count in range(EDITS):
        action, ref, data = random_edit(rng, files, library)
        yield f"edit-{count}-{action}", ref, data


def _with(files: Json, ref: str, data: Json | None) -> Json:
    return {each: file for each, file in {**files, ref: data}.items() if file is not None}


def _prove_edit(trial: Trial, run: Json, edit: str, ref: str, data: Json | None) -> None:
    files, name, tally = _with(trial.files, ref, data), f"{trial.name}, {edit} of {ref}", trial.tally
    library, seed = trial.library.with_drafts({ref: data}), int(run["seed"])
    if edited := replace(trial, library=library, files=files, name=name).run(LEAD, seed, _options(seed)):
        reasons = changed_levels(run, edited, ref, trial.files, files)
        for place in (place for place, reason in reasons.items() if reason == UNEXPLAINED):
            if any(_gave_up(each, ref, seed, place) for each in (trial.library, library)):
                reasons[place] = "a grid tried the room and gave it up"
        tally.count("edits", [edit.rpartition("-")[2]])
        tally.count("edits of", [ref.partition("/")[0]])
        tally.count("levels after an edit", {"the same": len(levels_by_place(edited).keys() - reasons.keys())})
        tally.count("levels after an edit", (f"changed, {reason}" for reason in reasons.values()))
        unexplained = (place for place, reason in reasons.items() if reason == UNEXPLAINED)
        tally.blame(f"{name}, {LEAD}, seed {seed}", (f"{place} changed {UNEXPLAINED}" for place in unexplained))


def _gave_up(library: Library, ref: str, seed: int, place: tuple[str | None, int]) -> bool:
    """Whether a level's trace says that it had cast the room, and found it no place. The manual excepts that."""
    level = library.generate(LEAD, seed, place[1], _options(seed), branch=place[0], trace=True).to_dict()
    rejections = (each for step in level["trace"] for decision in step["decisions"] for each in decision["rejected"])
    return any(each["reason"] == "no-place" and f"rooms/{each['id']}" == ref for each in rejections)


def write_libraries(subject: str, number: int, folder: Path) -> None:
    """Writes the library that a subject generates for a number, and a copy for each of its edits."""
    files, library = generated_library(number, KINDS_OF[subject])
    write_files(folder / f"{subject}-{number}", files)
    for name, ref, data in _edits(number, files, library) if subject == "libraries" else ():
        write_files(folder / f"{subject}-{number}-{name}", _with(files, ref, data))

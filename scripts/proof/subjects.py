"""All that the proof can judge. A subject's units are numbered, and each is the same whenever it is run."""

from collections.abc import Callable
from functools import partial
from time import process_time
from typing import NamedTuple

from scripts.proof import generated, shipped
from scripts.proof.tally import Tally


class Subject(NamedTuple):
    prove: Callable[[int, Tally], None]
    unit: str
    usual_count: int
    """How many units are judged, unless the command says."""
    batch: int
    """How many units a process is given at a time."""


SUBJECTS = {
    **{name: Subject(partial(shipped.prove_level, name), "levels", 100_000, 500) for name in shipped.GENERATORS},
    "campaign": Subject(shipped.prove_campaign, "runs", 1000, 20),
    "monastery": Subject(shipped.prove_monastery, "runs", 1000, 20),
    "graphs": Subject(generated.prove_graphs, "libraries", 1000, 5),
    "branching": Subject(generated.prove_branching, "libraries", 1000, 5),
    "libraries": Subject(generated.prove_library, "libraries", 1000, 5),
}


def prove(name: str, numbers: range) -> Tally:
    tally, start = Tally(), process_time()
    for number in numbers:
        SUBJECTS[name].prove(number, tally)
    tally.seconds += process_time() - start
    return tally

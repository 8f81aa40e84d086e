"""Run `python -m scripts.proof`, after `scripts/test`. The exit status is 1 if there is a fault.

A fault names its seed, or the number of its generated library. `libraries=1 --first 17` judges library 17 again, and
`--write DIR` writes its files to DIR/libraries-17, and beside that a copy for each of its edits.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from scripts.proof.generated import KINDS_OF, write_libraries
from scripts.proof.subjects import SUBJECTS, prove
from scripts.proof.tally import Tally


def subject_and_count(text: str) -> tuple[str, int]:
    name, has_count, count = text.partition("=")
    if name not in SUBJECTS:
        raise argparse.ArgumentTypeError(f"there is no subject '{name}'")
    if has_count and not (count.isdecimal() and int(count)):
        raise argparse.ArgumentTypeError(f"the count of {name} must be a whole number above 0")
    return name, int(count) if has_count else SUBJECTS[name].usual_count


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.proof", description=__doc__)
    known = ", ".join(f"{name}={each.usual_count} {each.unit}" for name, each in SUBJECTS.items())
    parser.add_argument(
        "subjects", nargs="*", type=subject_and_count, metavar="SUBJECT[=COUNT]", help=f"by default {known}"
    )
    parser.add_argument("--first", type=int, default=0, help="the first seed, or the first library's number")
    parser.add_argument("--processes", type=int, help="one for each core if left out")
    parser.add_argument("--write", type=Path, metavar="DIR", help="write the generated libraries there too")
    arguments, has_faults = parser.parse_args(), False
    with ProcessPoolExecutor(arguments.processes, get_context("spawn")) as pool:
        for name, count in arguments.subjects or map(subject_and_count, SUBJECTS):
            numbers, subject, total = range(arguments.first, arguments.first + count), SUBJECTS[name], Tally()
            for number in numbers if arguments.write and name in KINDS_OF else ():
                write_libraries(name, number, arguments.write)
            batches = [numbers[first : first + subject.batch] for first in range(0, count, subject.batch)]
            for tally in pool.map(partial(prove, name), batches):
                total.add(tally)
            heading = f"{name}: {count:,} {subject.unit}, {len(total.faults):,} faults, {total.seconds:,.0f} s of CPU"
            print(heading, *total.lines(), sep="\n", flush=True)
            has_faults |= bool(total.faults)
    sys.exit(int(has_faults))


if __name__ == "__main__":
    main()

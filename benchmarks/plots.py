"""What its plot adds to the time of a campaign. Run with `python -m benchmarks.plots`."""

from statistics import median
from time import perf_counter

import undercroft
from benchmarks.report import Report

ROUNDS, RUNS = 9, 8


def main() -> None:
    library, report = undercroft.load(), Report()

    def seconds(seed: int, plots: int) -> float:
        started = perf_counter()
        library.run("campaign", seed, {"plots": plots}).to_dict()
        return perf_counter() - started

    ratios = []
    for number in range(ROUNDS + 1):
        pairs = [(seconds(seed, 1), seconds(seed, 0)) for seed in range(number * RUNS, (number + 1) * RUNS)]
        ratios.append(sum(pair[0] for pair in pairs) / sum(pair[1] for pair in pairs))
    report.target("a run with its plot / without", median(ratios[1:]), 1.15)
    report.finish()


if __name__ == "__main__":
    main()

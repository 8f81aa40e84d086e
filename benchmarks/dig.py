"""A depth of a dig site, against rot.js's Digger and against itself far down. Run with `python -m benchmarks.dig`."""

from statistics import median
from time import perf_counter

import undercroft
from benchmarks.report import Report
from benchmarks.yardstick import yardstick

ROUNDS, SEEDS = 9, 40
DEEP = {"depths": 1000}


def main() -> None:
    library, report = undercroft.load(), Report()

    def milliseconds(seed: int, depth: int, options: dict[str, int] | None = None) -> float:
        started = perf_counter()
        library.generate("dig", seed, depth, options).to_dict()
        return 1000 * (perf_counter() - started)

    times, ratios, far = [], [], []
    with yardstick("digger") as digger:
        for number in range(ROUNDS + 1):
            seeds = range(number * SEEDS, (number + 1) * SEEDS)
            times.append(sum(milliseconds(seed, seed % 10 + 1) for seed in seeds) / SEEDS)
            ratios.append(times[-1] / digger(20))
            pairs = [(milliseconds(seed, 1000, DEEP), milliseconds(seed, 1, DEEP)) for seed in seeds]
            far.append(sum(pair[0] for pair in pairs) / sum(pair[1] for pair in pairs))
    report.figure("a depth, ms", median(times[1:]))
    report.target("depth / Digger", median(ratios[1:]), 0.15)
    report.target("depth 1,000 / depth 1", median(far[1:]), 1.1)
    report.finish()


if __name__ == "__main__":
    main()

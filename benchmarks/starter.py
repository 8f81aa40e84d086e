"""Prints what 1,000 runs of the starter library hold. Run `python -m benchmarks.starter`."""

from collections import Counter

import undercroft
from benchmarks.report import Report

RUNS = 1000


def main() -> None:
    library, report = undercroft.load(), Report()
    mix, encounters, holding = Counter[str](), Counter[str](), Counter[str]()
    events = Counter[int]()
    levels = 0
    for seed in range(RUNS):
        run = library.run("garrison", seed).to_dict()["levels"]
        levels += len(run)
        events[sum(len(level["events"]) for level in run)] += 1
        for level in run:
            tenants = [room["encounter"] for room in level["rooms"] if room["encounter"]]
            mix.update(each["category"] for each in tenants if not each["required"])
            encounters.update(each["id"] for each in tenants)
            things = Counter(thing["id"] for thing in level["things"])
            holding["a second installer"] += things["installer"] > 1
            holding["a phase generator"] += things["phase-generator"] > 0
    for category, count in sorted(mix.items()):
        report.figure(f"{category} (% of those not required)", 100 * count / mix.total())
    for count, runs in sorted(events.items()):
        report.figure(f"runs with {count} events (%)", 100 * runs / RUNS)
    for what, count in holding.items():
        report.figure(f"levels with {what} (%)", 100 * count / levels)
    rarest, times = encounters.most_common()[-1]
    report.figure("encounters that turn up", len(encounters))
    report.figure(f"times the rarest, {rarest}, does", times)


if __name__ == "__main__":
    main()

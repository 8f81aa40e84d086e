"""One side of `against_commit`: makes levels with the code in one folder, and prints the processor time that they took.

Its arguments are that folder and a library. Each line of its input has a recipe, a first seed and a count.
"""

import sys
from time import process_time

DEPTHS = {"garrison": 10, "dungeon": 26, "overworld": 1, "drawn": 4, "dig": 10}
"""The depths of each recipe of the frozen starter. The seeds take them in turn."""


def main() -> None:
    server, folder = sys.argv[1:]
    sys.path.insert(0, server)
    import undercroft

    library = undercroft.load(folder)
    for line in sys.stdin:
        recipe, first, count = line.split()
        options = {"span": [1, 1]} if recipe == "overworld" else None
        started = process_time()
        for seed in range(int(first), int(first) + int(count)):
            library.generate(recipe, str(seed), seed % DEPTHS[recipe] + 1, options).to_dict()
        print(process_time() - started, flush=True)


if __name__ == "__main__":
    main()

"""Prints a benchmark's figures beside their targets."""

import sys


class Report:
    def __init__(self) -> None:
        self._missed = False

    def figure(self, name: str, value: float) -> None:
        print(f"{name:48}{value:9.2f}")

    def target(self, name: str, value: float, most: float) -> None:
        self._missed |= value > most
        print(f"{name:48}{value:9.2f}   at most {most:g}: {'met' if value <= most else 'MISSED'}")

    def finish(self) -> None:
        sys.exit(1 if self._missed else 0)

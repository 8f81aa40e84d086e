"""Finds the line that each value of a TOML document is on, for error messages. `tomllib` does not tell."""

import re
import tomllib
from bisect import bisect_left

from undercroft.library.models.places import KeyPath

STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*\''''
_VALUE = re.compile(rf"{STRING}|[^,\]}}#\n]+", re.DOTALL)
_KEY = re.compile(rf"[ \t]*({STRING}|[\w-]+)[ \t]*(\.?)", re.DOTALL)
_GAP = re.compile(r"(?:[\s,]|#[^\n]*)*")


class LineIndex:
    """Knows the line of each value in a document that `tomllib` has accepted.

    >>> index = LineIndex('a = 1\\n[[rooms]]\\nlinks = [\\n  { at = 1 },\\n  { at = 2 },\\n]\\n')
    >>> index.line(("rooms", 0, "links", 1, "at")), index.line(("rooms", 0, "missing"))
    (5, 2)
    """

    def __init__(self, text: str) -> None:
        self._text, self._position = text, 0
        self._newlines = [match.start() for match in re.finditer("\n", text)]
        self._starts: dict[KeyPath, int] = {}
        self._array_lengths: dict[KeyPath, int] = {}
        self.values: set[KeyPath] = set()
        """The paths of what is written as one value, and not as sections or dotted keys."""
        table: KeyPath = ()
        while self._skip_gap():
            if self._text[self._position] == "[":
                table = self._header()
            else:
                self._pair(table)

    def line(self, path: KeyPath) -> int:
        """Gives the line of the value, or of the nearest one around it."""
        while path and path not in self._starts:
            path = path[:-1]
        return bisect_left(self._newlines, self._starts.get(path, 0)) + 1

    def row_line(self, path: KeyPath, row: int) -> int:
        """Gives the line of one row of a string."""
        opening = self._text[self._starts.get(path, 0) :][:4]
        if opening[:3] not in ("'''", '"""'):
            return self.line(path)
        return self.line(path) + row + opening.endswith("\n")

    def _skip_gap(self) -> bool:
        self._take(_GAP)
        return self._position < len(self._text)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        match = pattern.match(self._text, self._position)
        if match is None:
            raise ValueError(f"not valid TOML at offset {self._position}")
        self._position = match.end()
        return match

    def _dotted_key(self) -> list[str]:
        parts = []
        while True:
            part, dot = self._take(_KEY).groups()
            parts.append(tomllib.loads(f"key = {part}")["key"] if part[0] in "\"'" else part)
            if not dot:
                return parts

    def _header(self) -> KeyPath:
        start = self._position
        brackets = 2 if self._text.startswith("[[", start) else 1
        self._position += brackets
        parts = self._dotted_key()
        self._position += brackets
        path: KeyPath = ()
        for number, part in enumerate(parts, 1):
            path += (part,)
            self._starts.setdefault(path, start)
            if brackets == 2 and number == len(parts):
                self._array_lengths[path] = self._array_lengths.get(path, 0) + 1
            if path in self._array_lengths:
                path += (self._array_lengths[path] - 1,)
                self._starts.setdefault(path, start)
        return path

    def _pair(self, path: KeyPath) -> None:
        for part in self._dotted_key():
            path += (part,)
            self._starts.setdefault(path, self._position)
        self._position += 1
        self._skip_gap()
        self._value(path)

    def _value(self, path: KeyPath) -> None:
        self._starts[path] = self._position
        self.values.add(path)
        opening = self._text[self._position]
        if opening not in "[{":
            self._take(_VALUE)
            return
        self._position += 1
        index = 0
        while self._skip_gap() and self._text[self._position] not in "]}":
            if opening == "[":
                self._value((*path, index))
                index += 1
            else:
                self._pair(path)
        self._position += 1

"""What each glyph or tile id of an import stands for, what decided that, and the table that shows it."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from undercroft.core.fingerprint import canonical
from undercroft.core.problems import RequestError
from undercroft.formats.importing.guessing import Guess, Guesser
from undercroft.formats.importing.mapping import entry_for
from undercroft.formats.readers.sketch import EMPTY, Entry, Sketch, Symbol
from undercroft.library.snapshot import Snapshot


def full_key(key: str, symbol: Symbol) -> str:
    """A symbol's key with its source, since the same number means different tiles in different projects."""
    return f"{key} ({symbol.source})" if symbol.source else key


class Meanings:
    """What each symbol of one drawing means, and whether a guess, a choice or memory decided that."""

    def __init__(self, form: str, sketch: Sketch, guesses: dict[str, Guess]) -> None:
        self.form, self.sketch, self.guesses = form, sketch, guesses
        self.counts = _counts(sketch)
        self.decided_by = {key: "guess" if guess.is_known else "unknown" for key, guess in guesses.items()}

    def chosen(self) -> dict[str, Entry]:
        """The meanings that the user chose, under the keys by which they are remembered."""
        keys = (key for key, by in self.decided_by.items() if by == "choice" and key in self.counts)
        return {f"{self.form}/{full_key(key, self.sketch.symbols[key])}": self.guesses[key].entry for key in keys}


class SymbolTable:
    def __init__(self, library: Snapshot, mapping: Mapping[str, Any], remembered: Mapping[str, Any]) -> None:
        """Takes the user's choices as `mapping`, and earlier ones as `remembered`, keyed by `format/full key`."""
        self._library, self._remembered = library, remembered
        self._chosen = {key: entry_for(library, key, target) for key, target in mapping.items()}
        self._rows: dict[tuple[str, ...], dict[str, Any]] = {}

    @property
    def rows(self) -> list[dict[str, Any]]:
        """The table's rows: one for each meaning that a symbol was given."""
        return list(self._rows.values())

    def as_mapping(self) -> dict[str, Entry]:
        """The table as a mapping file's pairs, with a symbol's shortest name that is unambiguous."""
        symbols = {(row["format"], row["key"], row["id"]) for row in self.rows}
        keys, ids = Counter(key for _, key, _ in symbols), Counter(name for _, _, name in symbols)

        def shortest(form: str, key: str, name: str) -> str:
            return key if keys[key] == 1 else name if ids[name] == 1 else f"{form}/{name}"

        return {shortest(row["format"], row["key"], row["id"]): row["target"] for row in self.rows}

    def meanings(self, form: str, sketch: Sketch) -> Meanings:
        found = Meanings(form, sketch, Guesser(self._library, sketch).guesses())
        for key in found.guesses:
            symbol = sketch.symbols[key]
            is_own = sketch.folder or symbol.glyph in (sketch.document.get("legend") or ())
            if (chosen := self._chosen_for(form, key, symbol)) is not None:
                found.guesses[key], found.decided_by[key] = Guess(chosen), "choice"
            elif not is_own and (earlier := self._earlier(form, full_key(key, symbol))) is not None:
                found.guesses[key], found.decided_by[key] = Guess(earlier), "memory"
            if key not in found.counts:
                found.guesses[key] = found.guesses[key]._replace(is_known=True)
        return found

    def add(self, meanings: Meanings) -> None:
        sketch, form = meanings.sketch, meanings.form
        for (key, symbol), shown in zip(sketch.symbols.items(), sketch.shown_glyphs(), strict=True):
            if key not in meanings.guesses or key not in meanings.counts:
                continue
            name, target, picture = full_key(key, symbol), meanings.guesses[key].entry, symbol.picture
            row = {"format": form, "key": key, "id": name, "glyph": symbol.glyph if sketch.stands_for else shown}
            row_looks = {"color": symbol.color, "words": list(symbol.words), "picture": picture and picture._asdict()}
            decided = {"target": target, "by": meanings.decided_by[key], "count": 0}
            own = self._rows.setdefault((form, name, canonical(target)), {**row, **row_looks, **decided})
            own["count"] += meanings.counts[key]

    def _chosen_for(self, form: str, key: str, symbol: Symbol) -> Entry | None:
        """The user's choice for a symbol. A short key matches in every file, and a plain glyph in any colour."""
        name = full_key(key, symbol)
        names = (f"{form}/{name}", name, key, *([symbol.glyph] if key != EMPTY else []))
        return next((self._chosen[each] for each in names if each in self._chosen), None)

    def _earlier(self, form: str, name: str) -> Entry | None:
        try:
            return entry_for(self._library, name, self._remembered[f"{form}/{name}"])
        except (KeyError, RequestError):
            return None


def _counts(sketch: Sketch) -> Counter[str]:
    """Counts the cells of each symbol in use. A vault's symbol may count 0, if only a rule produces it."""
    keys = sketch.keys
    counts = Counter(item.key for item in sketch.items)
    shown = [layer.cells for layer in sketch.layers if layer.visible]
    for cells in shown:
        counts.update(
            {keys[place]: int(n) for place, n in zip(*np.unique(cells, return_counts=True), strict=True) if place}
        )
    if shown and not sketch.stands_for and (empty := int((~np.any(shown, axis=0)).sum())):
        counts[EMPTY] = empty
    for glyph, parts in sketch.stands_for.items():
        counts.update(dict.fromkeys(parts, counts.get(glyph, 0)))
    return counts

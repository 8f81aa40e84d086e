"""What importing some files would do. Nothing here writes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal, NamedTuple

import numpy as np

from undercroft.core.problems import RequestError, UndercroftError, did_you_mean, quoted
from undercroft.formats.importing.guessing import Guess, Guesser
from undercroft.formats.importing.inheriting import DISABLED_ON_IMPORT, inheriting
from undercroft.formats.importing.mapping import entry_for
from undercroft.formats.importing.prefabs import Converted, Converter
from undercroft.formats.readers.limits import FileFault
from undercroft.formats.readers.sketch import EMPTY, ForeignFile, Sketch, Symbol
from undercroft.library.ids import checked_ref, nearest_id
from undercroft.library.kinds.encounters import EncounterFile
from undercroft.library.snapshot import Snapshot, draft_source
from undercroft.library.source import Source

PrefabNoun = Literal["encounter", "quadrant", "room", "floor"]
Status = Literal["new", "replaces", "exists", "same", "failed"]


class Choices(NamedTuple):
    mapping: Mapping[str, Any] = {}
    kind: PrefabNoun | None = None
    category: str | None = None
    id: str | None = None
    only: tuple[str, ...] = ()
    overwrite: bool = False


@dataclass
class Outcome:
    file: str
    sketch: Sketch
    ref: str | None = None
    status: Status = "failed"
    source: Source | None = None
    turns: int = 0
    reason: str | None = None
    """Why it is disabled, or why it failed."""
    warnings: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        enabled = getattr(self.source and self.source.parsed.model, "enabled", False)
        plain = {key: value for key, value in vars(self).items() if key not in ("source", "sketch")}
        return plain | {"name": self.sketch.name, "enabled": enabled}


class ImportPlan:
    def __init__(
        self, library: Snapshot, files: Sequence[ForeignFile], choices: Choices, remembered: Mapping[str, Any]
    ) -> None:
        """`remembered` holds earlier choices under `format/key`."""
        self.library, self.palette, self._choices = library, library.usual_palette(), choices
        self._chosen = {key: entry_for(library, key, target) for key, target in choices.mapping.items()}
        self._remembered, self._files = remembered, files
        self.outcomes: list[Outcome] = []
        self.symbols: dict[tuple[str, str], dict[str, Any]] = {}
        drawings = [(file, sketch) for file in files for sketch in file.sketches]
        names = [sketch.name for _, sketch in drawings]
        if missing := next((name for name in choices.only if name not in names), None):
            raise RequestError(
                "unknown-drawing", f"There is no drawing {quoted(missing)}. {did_you_mean(missing, names)}"
            )
        drawings = [(file, sketch) for file, sketch in drawings if not choices.only or sketch.name in choices.only]
        if choices.id is not None:
            checked_ref(f"encounters/{choices.id}")
            if len(drawings) > 1:
                raise RequestError("bad-id", f"An id names one drawing, and there are {len(drawings)}.")
        self._refs: set[str] = set()
        for file, sketch in drawings:
            self.outcomes.append(self._outcome(file, sketch))

    def report(self, errors: Mapping[str, UndercroftError]) -> dict[str, Any]:
        """`errors` are those of the files that could not be read."""
        return {
            "drawings": [outcome.to_dict() for outcome in self.outcomes],
            "symbols": list(self.symbols.values()),
            "warnings": [f"{file.name}: {warning}" for file in self._files for warning in file.warnings],
            "errors": [{"file": name, "code": error.code, "detail": str(error)} for name, error in errors.items()],
        }

    def to_remember(self) -> dict[str, Any]:
        return {f"{form}/{key}": each["target"] for (form, key), each in self.symbols.items() if each["by"] == "choice"}

    def _outcome(self, file: ForeignFile, sketch: Sketch) -> Outcome:
        outcome = Outcome(file.name, sketch, warnings=sketch.warnings)
        meanings, sources = self._meanings(file.format, sketch)
        kept: list[str] = []
        try:
            converter = Converter(self.library, self.palette, sketch, meanings)
            folder = f"{self._choices.kind}s" if self._choices.kind else converter.likely_folder()
            outcome.ref = self._free_ref(folder, self._choices.id or nearest_id(sketch.name))
            if self._choices.overwrite and (replaced := self.library.sources.get(outcome.ref)):
                sketch, kept = inheriting(sketch, replaced)
                meanings, sources = self._meanings(file.format, sketch)
                converter = Converter(self.library, self.palette, sketch, meanings)
            settings = self._settings(folder, sketch, meanings)
            converted = converter.convert(outcome.ref, settings)
        except (FileFault, UndercroftError) as error:
            outcome.reason = f"It makes no prefab: {str(error).rstrip('.')}."
            return outcome
        finally:
            self._list_symbols(file.format, sketch, meanings, sources)
        outcome.turns, outcome.source = converted.turns, converted.source
        outcome.warnings = sketch.warnings + converted.warnings
        if kept := [key for key in kept if key not in settings]:
            outcome.warnings.append(f"Kept from the file that it replaces: {', '.join(kept)}.")
        if unknown := [key for key, guess in meanings.items() if not guess.is_known]:
            listed = ", ".join(map(quoted, unknown[:12])) + (", ..." if unknown[12:] else "")
            outcome.warnings.append(f"Not known, so each has a legend entry of its own: {listed}.")
        if converted.errors:
            outcome.reason = f"{converted.errors[0].message} {converted.errors[0].fix}"
            outcome.source = draft_source(outcome.ref, _disabled(converted, outcome.reason))
        present = self.library.sources.get(outcome.ref)
        if present and present.meaning == outcome.source.meaning:
            outcome.status = "same"
        else:
            outcome.status = "new" if not present else "replaces" if self._choices.overwrite else "exists"
        return outcome

    def _free_ref(self, folder: str, stem: str) -> str:
        """Two drawings of one import may have the same name."""
        refs = (f"{folder}/{stem if n == 1 else f'{stem[:58]}-{n}'}" for n in count(1))
        self._refs.add(ref := next(ref for ref in refs if ref not in self._refs))
        return ref

    def _meanings(self, form: str, sketch: Sketch) -> tuple[dict[str, Guess], dict[str, str]]:
        """What each symbol stands for, and what that was decided by."""
        meanings, sources = Guesser(self.library, self.palette, sketch).guesses(), {}
        counts = _counts(sketch)
        for key, guess in meanings.items():
            symbol = sketch.symbols[key]
            is_inherited = symbol.glyph in (sketch.document.get("legend") or ())
            sources[key] = "guess" if guess.is_known else "unknown"
            if (chosen := self._chosen_for(key, symbol)) is not None:
                meanings[key], sources[key] = Guess(chosen), "choice"
            elif not (sketch.folder or is_inherited) and (earlier := self._earlier(form, key)) is not None:
                meanings[key], sources[key] = Guess(earlier), "memory"
            if key not in counts:
                meanings[key] = meanings[key]._replace(is_known=True)
        return meanings, sources

    def _list_symbols(self, form: str, sketch: Sketch, meanings: dict[str, Guess], sources: dict[str, str]) -> None:
        counts = _counts(sketch)
        for (key, symbol), shown in zip(sketch.symbols.items(), sketch.shown_glyphs(), strict=True):
            if key in meanings and key in counts:
                glyph = symbol.glyph if sketch.stands_for else shown
                about = {"format": form, "key": key, "glyph": glyph, "color": symbol.color, "words": list(symbol.words)}
                row = about | {"target": meanings[key].entry, "by": sources[key], "count": 0}
                self.symbols.setdefault((form, key), row)["count"] += counts[key]

    def _chosen_for(self, key: str, symbol: Symbol) -> dict[str, Any] | None:
        """A plain glyph also stands for that glyph in any colour."""
        return self._chosen.get(key, self._chosen.get(symbol.glyph) if key != EMPTY else None)

    def _earlier(self, form: str, key: str) -> dict[str, Any] | None:
        try:
            return entry_for(self.library, key, self._remembered[f"{form}/{key}"])
        except (KeyError, RequestError):
            return None

    def _settings(self, folder: str, sketch: Sketch, meanings: Mapping[str, Guess]) -> dict[str, Any]:
        if sketch.folder not in (None, folder):
            raise FileFault(f"it was exported from {sketch.folder}/, and its settings fit no other kind of prefab")
        has_category = sketch.folder or "category" in sketch.document
        if folder != "encounters" or (has_category and not self._choices.category):
            return {}
        return {"category": self._choices.category or self._category(meanings)}

    def _category(self, meanings: Mapping[str, Guess]) -> str:
        """One that the library's recipes draw, and if they have the usual four, by what it holds."""
        models = (source.parsed.model for source in self.library.folder("encounters").values())
        known = Counter(model.category for model in models if isinstance(model, EncounterFile))
        for recipe in self.library.recipes.values():
            known.update(list(mix) if isinstance(mix := getattr(recipe, "mix", None), dict) else ())
        things = self.palette.manifest.things
        named = [(key, guess.entry.get("thing") or guess.entry.get("table")) for key, guess in meanings.items()]
        text = " ".join(f"{key} {name} {getattr(things.get(str(name)), 'kind', '')}" for key, name in named if name)
        risky = any(word in text for word in ("hostile", "trap", "monster", "guard"))
        rich = any(word in text for word in ("item", "loot", "suppl", "gear", "gold"))
        fitting = ("fluff", "reward", "danger", "risk-reward")[2 * risky + rich]
        return fitting if fitting in known or not known else known.most_common(1)[0][0]


def _counts(sketch: Sketch) -> Counter[str]:
    """The cells of each symbol that is in use. In a vault, it may be there only through a rule."""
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


def _disabled(converted: Converted, reason: str) -> dict[str, Any]:
    document = converted.document
    if document.get("enabled") is False:
        return document
    notes = "\n".join(filter(None, [document.get("notes"), f"{DISABLED_ON_IMPORT} {reason}"]))
    return {"format": document["format"], "notes": notes, "enabled": False} | {
        key: value for key, value in document.items() if key not in ("notes", "enabled")
    }

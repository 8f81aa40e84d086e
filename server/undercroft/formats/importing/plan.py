"""What importing some files would do. Nothing here writes."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, islice
from typing import Any, Literal, NamedTuple, Self

from undercroft.analysis.checks.check import check_file
from undercroft.core.problems import Problem, RequestError, UndercroftError, did_you_mean, quoted
from undercroft.formats.importing.guessing import Guess
from undercroft.formats.importing.inheriting import DISABLED_ON_IMPORT, inheriting
from undercroft.formats.importing.naming import id_for, name_for
from undercroft.formats.importing.prefabs import Converted, Converter
from undercroft.formats.importing.rooms.flow import TRIAL_SEEDS, UNRATIONED, Companion, FlowPlan, Status, free_flow_id
from undercroft.formats.importing.symbols import Meanings, SymbolTable
from undercroft.formats.readers import PictureError
from undercroft.formats.readers.limits import FileFault
from undercroft.formats.readers.sketch import ForeignFile, Sketch
from undercroft.library.ids import MANIFEST, checked_ref
from undercroft.library.kinds.encounters import EncounterFile
from undercroft.library.snapshot import Snapshot, draft_source
from undercroft.library.source import Source

PrefabNoun = Literal["encounter", "quadrant", "room", "floor", "piece"]
_NEEDS_DIAGONALS = "It needs diagonal moves. `moves = 8` in library.toml would admit it."
_ANY_PREFABS = ("name", "notes", "tags", "mirror", "legend", "vary")
_UNUSED = ("fits-no-room", "never-drawn")


class Choices(NamedTuple):
    mapping: Mapping[str, Any] = {}
    kind: PrefabNoun | None = None
    category: str | None = None
    id: str | None = None
    only: tuple[str, ...] = ()
    overwrite: bool = False
    ids: Mapping[int, str] = {}
    """The ids chosen for drawings, by each one's index in the import."""
    skip: tuple[int, ...] = ()
    flow: str | None = None
    """The id of a flow and a recipe to write, for which every drawing becomes a room."""


@dataclass
class Outcome:
    file: str
    sketch: Sketch
    ref: str | None = None
    status: Status = "failed"
    source: Source | None = None
    turns: int = 0
    reason: str | None = None
    """Why the drawing was disabled, or why it failed."""
    warnings: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    """The problems that `check` will report for the new file."""
    chosen: dict[str, Any] = field(default_factory=dict)
    """The choices of the mapping that this drawing used."""

    def to_dict(self) -> dict[str, Any]:
        enabled = getattr(self.source and self.source.parsed.model, "enabled", False)
        plain = {key: getattr(self, key) for key in ("file", "ref", "status", "turns", "reason", "warnings")}
        problems = [{"code": each.code, "message": each.message, "fix": each.fix} for each in self.problems]
        is_usable = enabled and not any(each.code in _UNUSED or each.severity == "error" for each in self.problems)
        return plain | {"name": self.sketch.name, "enabled": enabled, "usable": is_usable, "problems": problems}


class _Taken(NamedTuple):
    converted: Converted
    meanings: Meanings
    kept: list[str]
    """The keys that it inherited from the file that it replaces."""


class ImportPlan:
    def __init__(
        self, library: Snapshot, files: Sequence[ForeignFile], choices: Choices, remembered: Mapping[str, Any]
    ) -> None:
        """Checks the choices. `outcomes` stays empty until `steps` has been run."""
        self.library, self._choices, self._files = library, choices, files
        library.usual_palette()
        self.symbols = SymbolTable(library, choices.mapping, remembered)
        self.outcomes: list[Outcome] = []
        drawings = [(file, sketch) for file in files for sketch in file.sketches]
        self._wants = [want for _, sketch in drawings for want in sketch.wants]
        names = [sketch.name for _, sketch in drawings]
        if missing := next((name for name in choices.only if name not in names), None):
            raise RequestError(
                "unknown-drawing", f"There is no drawing {quoted(missing)}. {did_you_mean(missing, names)}"
            )
        self._drawings = [
            (file, sketch) for file, sketch in drawings if not choices.only or sketch.name in choices.only
        ]
        self._ids = dict(choices.ids) | ({} if choices.id is None else {0: choices.id})
        self._refs: set[str] = set()
        self._check_choices()
        wanted = [sketch for place, (_, sketch) in enumerate(self._drawings) if place not in choices.skip]
        self.flow = (
            None if choices.flow is None else FlowPlan(library, choices.flow, wanted, overwrite=choices.overwrite)
        )

    @property
    def total(self) -> int:
        """How many `steps` there are."""
        return 2 * len(self._drawings) + (TRIAL_SEEDS if self.flow else 0)

    @property
    def files(self) -> list[Outcome | Companion]:
        """All that the import may save."""
        return [*self.outcomes, *(self.flow.files if self.flow else ())]

    def steps(self) -> Iterator[None]:
        """Converts each drawing and then checks each beside the others, yielding after each piece of work."""
        for place, (file, sketch) in enumerate(self._drawings):
            self.outcomes.append(self._outcome(file, sketch, place))
            yield
        kept = [each.source for each in self.outcomes if each.source and each.status != "skipped"]
        grown = Snapshot([*self.library.sources.values(), *kept])
        if self.flow:
            trials = self.flow.steps(self._with(each for each in self.outcomes if each.status in ("new", "replaces")))
            yield from islice(trials, TRIAL_SEEDS)
            deque(trials, maxlen=0)
            grown = Snapshot([*grown.sources.values(), *(each.source for each in self.flow.files)])
        for outcome in self.outcomes:
            if outcome.source in kept and outcome.source and not outcome.reason:
                outcome.problems = list({each.message: each for each in check_file(grown, outcome.source)}.values())
            yield

    def _with(self, outcomes: Iterable[Outcome]) -> Snapshot:
        return Snapshot([*self.library.sources.values(), *(each.source for each in outcomes if each.source)])

    def finished(self) -> Self:
        for _ in self.steps():
            pass
        return self

    def report(self, errors: Mapping[str, UndercroftError]) -> dict[str, Any]:
        """Describes the import as JSON, with the `errors` of the files that could not be read."""
        warnings = [f"{file.name}: {warning}" for file in self._files for warning in file.warnings]
        pictures = [name for name, error in errors.items() if isinstance(error, PictureError) and self._files]
        warnings += [f"{name}: A picture is not imported. Drop it alone to make it the art." for name in pictures]
        faults = {name: error for name, error in errors.items() if name not in pictures}
        drawings = [outcome.to_dict() for outcome in self.outcomes]
        is_idle = any(each["ref"] and each["status"] != "skipped" and not each["usable"] for each in drawings)
        return {
            "drawings": drawings,
            "flow": self.flow and self.flow.to_dict(),
            "suggested_flow": free_flow_id(self.library, self._files[0].name) if self._files else None,
            "suggests_flow": is_idle and not self.flow,
            "symbols": self.symbols.rows,
            "warnings": warnings,
            "errors": [{"file": name, "code": error.code, "detail": str(error)} for name, error in faults.items()],
        }

    def to_remember(self) -> dict[str, Any]:
        """The mapping choices to remember: those used by a prefab that ends up in the library."""
        kept = (each for each in self.outcomes if each.status in ("new", "replaces", "same"))
        return {name: entry for outcome in kept for name, entry in outcome.chosen.items()}

    def _check_choices(self) -> None:
        count = len(self._drawings)
        if self._choices.flow is not None and self._choices.kind not in (None, "room"):
            raise RequestError("bad-request", f"A flow is made of rooms, so no drawing can be a {self._choices.kind}.")
        if self._choices.id is not None and count > 1:
            raise RequestError("bad-id", f"An id names one drawing, and there are {count}.")
        for place in (place for place in (*self._choices.ids, *self._choices.skip) if not 0 <= place < count):
            raise RequestError("unknown-drawing", f"There is no drawing number {place}: they go from 0 to {count - 1}.")
        for name in self._ids.values():
            checked_ref(f"encounters/{name}")

    def _outcome(self, file: ForeignFile, sketch: Sketch, place: int) -> Outcome:
        outcome, is_skipped = Outcome(file.name, sketch, warnings=sketch.warnings), place in self._choices.skip
        stem = self._ids.get(place) or self._own_id(sketch)
        try:
            if sketch.fault:
                raise FileFault(sketch.fault)
            if self.flow and sketch.folder:
                sketch = replace(sketch, folder=None, document={key: sketch.document.get(key) for key in _ANY_PREFABS})
            taken = self._taken(self.library, file.format, sketch, stem)
            if (
                taken.converted.errors
                and not self.flow
                and (diagonal := self._with_diagonals(file.format, sketch, stem))
            ):
                taken, outcome.reason = diagonal, _NEEDS_DIAGONALS
        except (FileFault, UndercroftError) as error:
            outcome.reason = f"It makes no prefab: {str(error).rstrip('.')}."
            outcome.status = "skipped" if is_skipped else "failed"
            self.symbols.add(self.symbols.meanings(file.format, sketch))
            return outcome
        self._describe(outcome, taken)
        if taken.converted.source.id != stem and not is_skipped:
            outcome.warnings.append(
                f"An earlier drawing has the id {stem}, so this one is {taken.converted.source.id}."
            )
        if is_skipped:
            outcome.status = "skipped"
        else:
            self._refs.add(taken.converted.source.ref)
            self.symbols.add(taken.meanings)
        return outcome

    def _own_id(self, sketch: Sketch) -> str:
        """A drawing's id. In a flow it gets the flow's id before it, if a room of another flow has it."""
        stem = id_for(sketch.name)
        present = self.library.sources.get(f"rooms/{stem}")
        return id_for(f"{self.flow.id[:24]}-{stem}") if self.flow and present and not self.flow.holds(present) else stem

    def _describe(self, outcome: Outcome, taken: _Taken) -> None:
        (converted, meanings, kept), sketch = taken, outcome.sketch
        ref = outcome.ref = converted.source.ref
        outcome.turns, outcome.source, outcome.chosen = converted.turns, converted.source, meanings.chosen()
        is_drawn_at_random = not ref.startswith("pieces/") and not self.flow
        outcome.warnings = sketch.warnings + (sketch.unless_piece if is_drawn_at_random else []) + converted.warnings
        if kept:
            outcome.warnings.append(f"Kept from the file that it replaces: {', '.join(kept)}.")
        if unknown := [key for key, guess in meanings.guesses.items() if not guess.is_known]:
            listed = ", ".join(map(quoted, unknown[:12])) + (", ..." if unknown[12:] else "")
            outcome.warnings.append(f"Not known, so each has a legend entry of its own: {listed}.")
        if converted.errors:
            outcome.reason = f"{converted.errors[0].message} {converted.errors[0].fix}"
        if outcome.reason:
            outcome.source = draft_source(ref, _disabled(converted, outcome.reason))
        present = self.library.sources.get(ref)
        if present and present.meaning == outcome.source.meaning:
            outcome.status = "same"
        else:
            outcome.status = "new" if not present else "replaces" if self._choices.overwrite else "exists"

    def _taken(self, library: Snapshot, form: str, sketch: Sketch, stem: str) -> _Taken:
        """Converts a drawing for the first likely folder in which it has no errors, or else for the likeliest."""
        tags = sketch.document.get("tags") or ()
        wants = [
            want for want in self._wants if isinstance(tags, list) and want.tag in tags and want not in sketch.wants
        ]
        meanings = self.symbols.meanings(form, sketch)
        converter = Converter(library, sketch, meanings.guesses, wants)
        tried = []
        kind = ("piece" if wants else "room") if self.flow else self._choices.kind
        for folder in [f"{kind}s"] if kind else converter.likely_folders():
            ref, own, own_converter, kept = self._free_ref(folder, stem), meanings, converter, list[str]()
            if self._choices.overwrite and (replaced := library.sources.get(ref)):
                heir, kept = inheriting(sketch, replaced)
                own = self.symbols.meanings(form, heir)
                own_converter = Converter(library, heir, own.guesses, wants)
            settings = name_for(own.sketch) | self._settings(folder, own.sketch, own.guesses)
            if self.flow and kind == "room":
                settings |= self.flow.room_keys(own.sketch, kept)
                converted = own_converter.as_joinable_room(ref, settings)
            else:
                converted = own_converter.convert(ref, settings | (UNRATIONED if self.flow else {}))
            tried.append(_Taken(converted, own, [key for key in kept if key not in settings]))
            if not tried[-1].converted.errors:
                return tried[-1]
        return tried[0]

    def _with_diagonals(self, form: str, sketch: Sketch, stem: str) -> _Taken | None:
        """Converts a drawing as if moves were eight-way, and returns the result only if that removes its errors."""
        if self.library.require_manifest().moves == 8 or sketch.folder:
            return None
        taken = self._taken(self._eight_way_library, form, sketch, stem)
        return None if taken.converted.errors else taken

    @cached_property
    def _eight_way_library(self) -> Snapshot:
        return self.library.with_drafts({MANIFEST: {**(self.library.source(MANIFEST).parsed.data or {}), "moves": 8}})

    def _free_ref(self, folder: str, stem: str) -> str:
        """A ref that no earlier drawing of this import has taken, since two may have the same name."""
        refs = (f"{folder}/{stem if n == 1 else f'{stem[:58]}-{n}'}" for n in count(1))
        return next(ref for ref in refs if ref not in self._refs)

    def _settings(self, folder: str, sketch: Sketch, meanings: Mapping[str, Guess]) -> dict[str, Any]:
        if sketch.folder not in (None, folder):
            raise FileFault(f"it was exported from {sketch.folder}/, and its settings fit no other kind of prefab")
        has_category = sketch.folder or "category" in sketch.document
        if folder != "encounters" or (has_category and not self._choices.category):
            return {}
        return {"category": self._choices.category or self._category(meanings)}

    def _category(self, meanings: Mapping[str, Guess]) -> str:
        """Guesses an encounter's category from its contents, falling back on the library's commonest one."""
        models = (source.parsed.model for source in self.library.folder("encounters").values())
        known = Counter(model.category for model in models if isinstance(model, EncounterFile))
        for recipe in self.library.recipes.values():
            known.update(list(mix) if isinstance(mix := getattr(recipe, "mix", None), dict) else ())
        things = self.library.require_manifest().things
        named = [(key, guess.entry.get("thing") or guess.entry.get("table")) for key, guess in meanings.items()]
        text = " ".join(f"{key} {name} {getattr(things.get(str(name)), 'kind', '')}" for key, name in named if name)
        risky = any(word in text for word in ("hostile", "trap", "monster", "guard"))
        rich = any(word in text for word in ("item", "loot", "suppl", "gear", "gold"))
        fitting = ("fluff", "reward", "danger", "risk-reward")[2 * risky + rich]
        return fitting if fitting in known or not known else known.most_common(1)[0][0]


def _disabled(converted: Converted, reason: str) -> dict[str, Any]:
    document = converted.document
    if document.get("enabled") is False:
        return document
    notes = "\n".join(filter(None, [document.get("notes"), f"{DISABLED_ON_IMPORT} {reason}"]))
    return {"format": document["format"], "notes": notes, "enabled": False} | {
        key: value for key, value in document.items() if key not in ("notes", "enabled")
    }

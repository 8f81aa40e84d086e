"""How much levels may hold. A few bytes of a recipe can ask for millions of things, so each is counted as it comes."""

from undercroft.core.fingerprint import canonical
from undercroft.core.level import Level, Species, contents_of
from undercroft.core.problems import ContentError, RequestError
from undercroft.core.trace import Step

MAX_THINGS = 50_000
MAX_PROPS_TEXT = 4_000_000
MAX_DECISIONS = 500_000
MAX_BATCH_THINGS = 250_000
MAX_BATCH_TEXT = 20_000_000


class OverfullError(ContentError):
    """Raised as soon as a level passes one of its limits."""

    def __init__(self, excess: str, fix: str) -> None:
        super().__init__("too-much", f"{excess} {fix}")
        self.excess, self.fix = excess, fix


class Load:
    """Counts the things that are placed, including those that are taken away again, since each was work."""

    def __init__(self) -> None:
        self.things = 0
        """The number of things so far. A big thing counts once for each cell that it covers."""
        self.props_text = 0
        """The length of the things' ids and props as JSON. Each thing has its own copy in the level."""

    def add(self, species: Species) -> None:
        self.things += species.area
        self.props_text += len(species.canonical)
        if self.things > MAX_THINGS or self.props_text > MAX_PROPS_TEXT:
            raise self._excess(species.id)

    def add_blank(self) -> None:
        """Counts a cell for which a change drew nothing, which is as much work as one for which it drew a thing."""
        self.things += 1
        if self.things > MAX_THINGS:
            raise self._excess("a draw of nothing")

    def _excess(self, last: str) -> OverfullError:
        if self.things > MAX_THINGS:
            excess = f"A level takes at most {MAX_THINGS:,} things, and this one was given more (the last: {last})."
            return OverfullError(excess, "Lower a `count` or a `pack`, or shorten a list of things.")
        excess = f"The props of a level's things take at most {MAX_PROPS_TEXT:,} characters, and these take more."
        return OverfullError(excess, f"Shorten the props of {last}, or place fewer.")


class Batch:
    """Counts what the levels of one answer hold together, such as the depths of a run."""

    def __init__(self) -> None:
        self._levels = self._things = self._text = self._decisions = 0

    def add_step(self, step: Step) -> None:
        """Counts the decisions in a step of a trace, and each candidate that they rejected."""
        self._decisions += sum(1 + len(decision.rejected) for decision in step.decisions)
        if self._decisions > MAX_DECISIONS:
            message = f"The traces of one answer hold at most {MAX_DECISIONS:,} decisions, and these would hold more."
            raise RequestError("too-many", f"{message} Ask without a trace, or for fewer levels.")

    def add_level(self, level: Level, load: Load, options: object) -> None:
        """Counts a level's things and text. The text includes the `options` and tile props that each level repeats."""
        self._levels += 1
        self._things += load.things
        self._text += load.props_text + len(canonical([options, [tile.props for tile in contents_of(level).tiles]]))
        limits = (self._things, MAX_BATCH_THINGS, "things"), (self._text, MAX_BATCH_TEXT, "characters of props")
        for count, most, noun in limits:
            if count > most:
                message = (
                    f"One answer holds at most {most:,} {noun}, and its first {self._levels} levels have {count:,}."
                )
                raise RequestError("too-many", f"{message} Ask for the levels one at a time.")

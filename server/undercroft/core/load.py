"""How much a level may hold. A few bytes of a recipe can ask for millions of things, so each is counted as it comes."""

from undercroft.core.level import Species
from undercroft.core.problems import ContentError

MAX_THINGS = 50_000
MAX_PROPS_TEXT = 4_000_000


class OverfullError(ContentError):
    """A level that has passed one of its limits, and is given up at once."""

    def __init__(self, excess: str, fix: str) -> None:
        super().__init__("too-much", f"{excess} {fix}")
        self.excess, self.fix = excess, fix


class Load:
    """Counts the things that are placed, including those that are taken away again, since each was work."""

    def __init__(self) -> None:
        self.things = 0
        """A big thing counts once for each cell that it covers."""
        self.props_text = 0
        """The characters of their ids and props as JSON. Each thing has its own copy in the level."""

    def add(self, species: Species) -> None:
        width, height = species.size
        self.things += width * height
        self.props_text += len(species.canonical)
        if self.things > MAX_THINGS:
            excess = (
                f"A level takes at most {MAX_THINGS:,} things, and this one was given more (the last: {species.id})."
            )
            raise OverfullError(excess, "Lower a `count` or a `pack`, or shorten a list of things.")
        if self.props_text > MAX_PROPS_TEXT:
            excess = f"The props of a level's things take at most {MAX_PROPS_TEXT:,} characters, and these take more."
            raise OverfullError(excess, f"Shorten the props of {species.id}, or place fewer.")

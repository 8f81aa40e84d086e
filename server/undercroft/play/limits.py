"""The limits on a play. Its cost depends on what the agents do, so work is counted as they do it."""

from undercroft.core.problems import ContentError

MAX_ACTORS = 2_000
MAX_PLAYED_THINGS = 10_000
MAX_WORK = 500_000
"""The most steps of work for one level. The heaviest plays of the starter library take about 30,000."""
MAX_THOUGHTS = 25_000
"""The most thoughts that are recorded for one watched level."""
_GLANCES_IN_A_STEP = 20


class TooBusyError(ContentError):
    """A level that holds too much to be played, or whose play goes past its limit."""

    def __init__(self, message: str) -> None:
        super().__init__("too-busy", message)


def require_playable(things: int, actors: int) -> None:
    for count, most, noun in ((actors, MAX_ACTORS, "actors"), (things, MAX_PLAYED_THINGS, "things")):
        if count > most:
            raise TooBusyError(f"The level has {count:,} {noun}, and a play takes at most {most:,}.")


class Work:
    """Counts a play's steps of work: one for each turn that an actor takes, and one for each action that it weighs."""

    def __init__(self) -> None:
        self.steps = 0.0
        self.thoughts_recorded = 0

    def add(self, steps: int) -> None:
        self.steps += steps

    def glance_at(self, count: int) -> None:
        """Counts a scan of `count` actors or things, each of which costs far less than weighing an action."""
        self.steps += count / _GLANCES_IN_A_STEP

    def require_within_limit(self, turn: int, actors: int) -> None:
        if self.steps > MAX_WORK:
            raise TooBusyError(
                f"By turn {turn:,}, the {actors:,} actors had taken more than {MAX_WORK:,} steps of work, which is a "
                "play's limit. Play with fewer actors, or let their fights end sooner."
            )
        if self.thoughts_recorded > MAX_THOUGHTS:
            raise TooBusyError(
                f"By turn {turn:,}, the {actors:,} actors had had more than {MAX_THOUGHTS:,} thoughts, which is all "
                "that a watched play records. Play with fewer actors, or without `watch`."
            )

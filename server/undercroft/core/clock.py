"""The alert clock: how alert rises with the turns spent on a level."""

from typing import Any, NamedTuple


class Clock(NamedTuple):
    grace: int
    """The number of turns for which alert rises at the gentle rate."""
    ramp: int
    """The number of turns over which the rate then climbs evenly to the steady one."""
    gentle: float
    steady: float
    carried: float

    def alert(self, turn: float) -> float:
        """The alert that time alone has raised by that turn.

        >>> [Clock(grace=100, ramp=100, gentle=0.1, steady=0.5, carried=5).alert(t) for t in (0, 100, 200, 300)]
        [5.0, 15.0, 45.0, 95.0]
        """
        late = max(turn - self.grace, 0)
        climbing = min(late, self.ramp)
        at_full_rate = late - climbing + (climbing * climbing / (2 * self.ramp) if climbing else 0)
        return self.carried + self.gentle * turn + (self.steady - self.gentle) * at_full_rate

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()

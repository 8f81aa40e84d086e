"""The key `clock`: how fast alert rises on a level."""

from collections.abc import Iterator

from pydantic import Field

from undercroft.core.clock import Clock
from undercroft.core.extensions.registry import Offer
from undercroft.core.trace import LazyStep
from undercroft.engine.build.level_build import Build
from undercroft.engine.finish.keys import SharedKey, Stage
from undercroft.engine.recipe.params import Params, Slider
from undercroft.library.models.fields import Model


class ClockParams(Model):
    """How fast alert rises: gently at first, then ever faster, then steadily."""

    grace: int = Field(default=300, ge=0, le=10**6, description="Turns at the gentle rate.")
    ramp: int = Field(default=600, ge=0, le=10**6, description="Turns over which the rate climbs to the steady one.")
    gentle: float = Field(default=0.02, ge=0, le=10**6, description="Alert a turn at first.")
    steady: float = Field(default=0.2, ge=0, le=10**6, description="Alert a turn in the end.")
    carried: float = Field(default=0, ge=0, le=10**9, description="Alert on arrival.")


def _sliders(clock: ClockParams | None) -> Iterator[Slider]:
    if clock:
        yield Slider("clock.carried", "Alert carried in", clock.carried, max(200, clock.carried), scope="run")
        yield Slider("clock.grace", "Clock: grace (turns)", clock.grace, max(2000, clock.grace), 10, scope="fallback")
        yield Slider("clock.ramp", "Clock: ramp (turns)", clock.ramp, max(2000, clock.ramp), 10, scope="fallback")
        yield Slider(
            "clock.gentle", "Clock: gentle rate", clock.gentle, max(0.2, clock.gentle), 0.005, scope="fallback"
        )
        yield Slider("clock.steady", "Clock: steady rate", clock.steady, max(1, clock.steady), 0.01, scope="fallback")


def _set_clock(build: Build[Params]) -> tuple[LazyStep, ...]:
    """Give the level its clock, with no step in the trace. `carried` holds across handoffs to other recipes."""
    leads = CLOCK.of(build.run.lead)
    if clock := next(filter(None, (CLOCK.of(plan) for plan, _ in build.own_and_leads())), None):
        carried = (leads.carried if leads else 0) or clock.carried
        build.clock = Clock(clock.grace, clock.ramp, clock.gentle, clock.steady, carried)
    return ()


CLOCK: SharedKey[ClockParams | None] = SharedKey(
    name="clock",
    help="manual/playtest#the-alert-clock",
    rank=30,
    model=(ClockParams | None, Field(default=None, description="How fast alert rises.")),
    is_section=True,
    sliders=_sliders,
    steps={Stage.ANNOUNCEMENTS: _set_clock},
)
OFFER = Offer(CLOCK)

"""The key `plots`. The run deals each plot's agents, schemes and clues, and this package puts them into a level."""

from pydantic import Field

from undercroft.core.extensions.registry import Offer
from undercroft.engine.finish.keys import SharedKey, Stage
from undercroft.engine.finish.plots.staging import stage_plots
from undercroft.engine.recipe.params import Slider
from undercroft.engine.run.deal import Turn
from undercroft.engine.run.plots.dealing import deal_plots

PLOTS: SharedKey[int] = SharedKey(
    name="plots",
    help="manual/plots",
    rank=20,
    model=(int, Field(default=0, ge=0, le=8, description="How many plots a run has.")),
    sliders=lambda count: [Slider("plots", "Plots", count, max(3, count), scope="run")] if count else [],
    when_alone=0,
    dealers={Turn.PLOTS: lambda run: deal_plots(run, PLOTS.of(run.lead))},
    steps={Stage.PLOTS: stage_plots},
)
OFFER = Offer(PLOTS)

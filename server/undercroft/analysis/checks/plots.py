"""Poor fits between plots and the recipes whose runs have them."""

from collections.abc import Iterator, Sequence

from undercroft.core.problems import Problem, counted
from undercroft.engine.finish.plots import PLOTS
from undercroft.engine.planning import outline_of
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.run.plots.dealing import fitting_plots
from undercroft.engine.run.plots.fit import fit_of
from undercroft.library.kinds.plots.schema import PlotFile
from undercroft.library.source import Source


def plot_fit_warnings(source: Source, plot: PlotFile, plans: Sequence[Plan[Params]]) -> Iterator[Problem]:
    asking = [plan for plan in plans if PLOTS.of(plan) and plan.params.admits(plot)]
    if not asking or not any(plot.weight):
        why = "It has weight 0" if asking else "No recipe asks for such a plot"
        yield source.warning(
            "never-drawn", f"{why}, so no run has it.", "It needs a weight, and a recipe with `plots = 1`."
        )
    for plan in asking:
        if source.ref not in plan.library.errors and (misfit := fit_of(outline_of(plan), source).misfit):
            message = f"Its villain could not be traced in '{plan.source.id}', so those runs leave it out: {misfit}."
            yield source.warning(
                "plot-does-not-fit", message, "Widen a `depth`, or lengthen the run.", key=("villain",)
            )


def plot_count_warnings(plan: Plan[Params]) -> Iterator[Problem]:
    wanted = PLOTS.of(plan)
    if wanted and (fitting := len(fitting_plots(outline_of(plan)))) < wanted:
        message = (
            f"A run asks for {counted(wanted, 'plot')}, and {fitting} of the library's can be traced in its depths."
        )
        yield plan.source.warning("too-few-plots", message, "Add a plot, or lengthen the run.", key=("plots",))


def seat_floors(plans: Sequence[Plan[Params]]) -> set[str]:
    """The refs of the floors on which some run may place a plot's agent."""
    fits = (fit for plan in plans if PLOTS.of(plan) for fit in fitting_plots(outline_of(plan)))
    return {f"floors/{name}" for fit in fits for role in fit.spec.roles for name in role.floors}

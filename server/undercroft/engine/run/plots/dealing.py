"""Which plots a run has. All of it follows from the seed, the library and the flags, so no level needs another."""

from undercroft.core.chance import key_of
from undercroft.core.memo import kept
from undercroft.engine.run.network import Agent, Network
from undercroft.engine.run.plots.clues import ClueLayer
from undercroft.engine.run.plots.fit import Fit, fit_of
from undercroft.engine.run.plots.growth import Grower
from undercroft.engine.run.plots.repair import repaired
from undercroft.engine.run.run_map import RunPlan, RunSchedule
from undercroft.library.kinds.plots.schema import PlotFile


def has_plots(schedule: RunSchedule) -> bool:
    return bool(schedule.lead.params.plots or schedule.forced_plot)


def plots_of(schedule: RunSchedule, flags: frozenset[str]) -> list[Network]:
    """A plot's `when` and `unless` can call it off, but bring in no other."""
    return _plots(schedule.run, schedule, flags) if has_plots(schedule) else []


def agents_at(schedule: RunSchedule, depth: int, flags: frozenset[str]) -> list[Agent]:
    return [agent for network in plots_of(schedule, flags) for agent in network.agents if agent.depth == depth]


@kept()
def fitting_plots(run: RunPlan) -> list[Fit]:
    library = run.lead.library
    usable = [
        source
        for source in library.folder("plots").values()
        if isinstance(spec := source.parsed.model, PlotFile) and spec.enabled and any(spec.weight)
        if source.ref not in library.errors and run.lead.params.admits(spec)
    ]
    return [fit for source in usable if not (fit := fit_of(run, source)).misfit]


@kept(16, key=lambda schedule, flags: (schedule.seed, schedule.forced_plot, flags))
def _plots(run: RunPlan, schedule: RunSchedule, flags: frozenset[str]) -> list[Network]:
    library, forced = run.lead.library, schedule.forced_plot
    entrants = [(key_of(library.key_of(fit.source.ref)), max(fit.spec.weight), fit) for fit in fitting_plots(run)]
    drawn = [fit_of(run, forced)] if forced else schedule.chance.about("plots").race(entrants)[: run.lead.params.plots]
    networks = []
    for fit in drawn:
        if forced or (flags.issuperset(fit.spec.when) and flags.isdisjoint(fit.spec.unless)):
            key = library.key_of(fit.source.ref)
            chance = schedule.chance.about("plot", key)
            grown = Grower(fit, key, chance).grow()
            network = repaired(grown, flags)
            networks.append(network._replace(clues=ClueLayer(fit, grown, chance.about("clues")).clues_of(network)))
    return networks

"""Deals a run's plots, and their agents to its levels."""

from undercroft.core.chance import key_of
from undercroft.core.memo import kept
from undercroft.engine.run.network import Agent
from undercroft.engine.run.plots.clues import ClueLayer
from undercroft.engine.run.plots.fit import Fit, fit_of
from undercroft.engine.run.plots.growth import Grower
from undercroft.engine.run.plots.repair import repaired
from undercroft.engine.run.run_map import LevelId, Outline, RunMap
from undercroft.library.kinds.plots.schema import PlotFile


def deal_plots(run: RunMap, count: int) -> RunMap:
    """Draw `count` plots and deal their agents. Flags can call a plot off, but bring in no other."""
    library, forced, flags = run.lead.library, run.forced_plot, run.flags
    if not (count or forced):
        return run
    entrants = [
        (key_of(library.key_of(fit.source.ref)), max(fit.spec.weight), fit) for fit in fitting_plots(run.outline)
    ]
    networks = []
    for fit in [fit_of(run.outline, forced)] if forced else run.chance.about("plots").race(entrants)[:count]:
        if forced or (flags.issuperset(fit.spec.when) and flags.isdisjoint(fit.spec.unless)):
            key = library.key_of(fit.source.ref)
            chance = run.chance.about("plot", key)
            grown = Grower(fit, key, chance).grow()
            network = repaired(grown, flags)
            networks.append(network._replace(clues=ClueLayer(fit, grown, chance.about("clues")).clues_of(network)))
    agents: dict[LevelId, list[Agent]] = {}
    for agent in () if run.visit else (agent for network in networks for agent in network.agents):
        agents.setdefault(agent.depth, []).append(agent)
    return run.giving("agents", agents)._replace(plots=networks)


@kept()
def fitting_plots(outline: Outline) -> list[Fit]:
    library = outline.lead.library
    usable = [
        source
        for source in library.folder("plots").values()
        if isinstance(spec := source.parsed.model, PlotFile) and spec.enabled and any(spec.weight)
        if source.ref not in library.errors and outline.lead.params.admits(spec)
    ]
    return [fit for source in usable if not (fit := fit_of(outline, source)).misfit]

"""What it takes to force a piece or a plot into a level. A piece needs a prefab that has a slot for it."""

from collections.abc import Iterator

from undercroft.core.chance import Chance
from undercroft.core.memo import kept
from undercroft.core.problems import ContentError
from undercroft.engine.build.level_build import forced_prefab, forced_source
from undercroft.engine.planning import sound_plans
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.recipe.request import Force
from undercroft.engine.run.plots.fit import fit_of
from undercroft.engine.run.run_map import Outline
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.kind import kinds
from undercroft.library.kinds.pieces.piece import Piece, turns_to_fill
from undercroft.library.kinds.pieces.schema import MAX_NESTING
from undercroft.library.source import Source


def holds(prefab: Prefab, piece: Piece) -> bool:
    return any(
        piece.is_called(name) and turns_to_fill(piece.spec, piece.box[2:], size) for name, size in prefab.slot_sizes
    )


@kept()
def holders_in(plan: Plan[Params]) -> list[Prefab]:
    """The prefabs that the recipe may place and that have slots, including pieces that do."""
    sources = (each for each in plan.library.sources.values() if each.folder in plan.folders)
    prefabs = (plan.compiled(each) for each in sources if kinds()[each.folder].is_drawn and plan.may_place(each))
    return [prefab for prefab in prefabs if prefab.slot_sizes]


def ways_to(plan: Plan[Params], piece: Piece) -> Iterator[tuple[Prefab, list[Piece]]]:
    """Each outermost prefab that could hold the piece, with the chain of pieces from the outermost in to it."""
    chains, seen = [[piece]], {piece}
    for chain in chains:
        for holder in (each for each in holders_in(plan) if holds(each, chain[0])):
            if not isinstance(holder, Piece):
                yield holder, chain
            elif holder not in seen and len(chain) < MAX_NESTING:
                seen.add(holder)
                chains.append([holder, *chain])


def way_to_force(plan: Plan[Params], piece: Piece, seed: str) -> tuple[Prefab, list[Piece]]:
    ways = Chance.of(seed).shuffled((holder.race_key, (holder, chain)) for holder, chain in ways_to(plan, piece))
    if not ways:
        message = f"Nothing that '{plan.source.id}' places takes '{piece.id}'."
        fix = f'Draw a rectangle of {piece.box.width}×{piece.box.height} whose legend entry has `piece = "{piece.id}"`.'
        if others := [each.source.id for each in sound_plans(plan.library) if any(ways_to(each, piece))]:
            fix = f"These recipes do: {', '.join(others)}."
        raise ContentError("no-slot", f"{message} {fix}", [piece.source.error("no-slot", message, fix)])
    return ways[0]


def through_pieces(plan: Plan[Params], forced: Force | None, seed: str) -> tuple[Force | None, list[Piece]]:
    """Turn a forced piece into a forced outermost prefab and the chain of pieces in it. Other forces pass through."""
    if forced is None or not forced.prefab.startswith("pieces/"):
        return forced, []
    piece = forced_prefab(plan, forced.prefab)
    assert isinstance(piece, Piece)
    holder, pieces = way_to_force(plan, piece, seed)
    return forced._replace(prefab=holder.ref), pieces


def forced_plot(outline: Outline, forced: Force | None) -> Source | None:
    """The plot that a request forces into the whole run, if it forces one."""
    if forced is None or not forced.prefab.startswith("plots/"):
        return None
    maker = next((plan for _, plan in outline.makeable if "plots" in plan.folders), outline.lead)
    source = forced_source(maker, forced.prefab)
    if misfit := fit_of(outline, source).misfit:
        raise ContentError("does-not-fit", f"The forced plot does not fit '{outline.lead.source.id}': {misfit}.")
    return source

"""Plots: a villain whose network of agents grows over a run, and leaves clues."""

from undercroft.core.extensions.registry import Offer
from undercroft.core.problems import counted
from undercroft.library.changes import IN_CHANGES, contents_of_changes
from undercroft.library.kind import Data, Kind, Shelf
from undercroft.library.kinds.plots.checks import plot_errors, plot_warnings
from undercroft.library.kinds.plots.schema import PlotFile
from undercroft.library.models.places import ANY, KeyPath, joined, props_at, tags_in
from undercroft.library.models.schema import Contents


def _contents(plot: PlotFile) -> dict[KeyPath, Contents]:
    return {
        ("schemes", index, *key): contents
        for index, scheme in enumerate(plot.schemes)
        for key, contents in contents_of_changes(scheme.changes).items()
    }


def _blank(shelf: Shelf) -> Data:
    manifest = shelf.require_manifest()

    def thing(usual: str, kind: str) -> str:
        fitting = (name for name, each in manifest.things.items() if each.kind == kind and not manifest.is_big(name))
        return usual if usual in manifest.things else next(fitting, usual)

    foe = thing("villain", "hostile")
    return {
        "villain": "master",
        "names": ["Ash", "Bryn", "Corm", "Dara", "Edda", "Finn"],
        "things": {
            "clue": thing("clue", "item"),
            "rumour": thing("gossip", "neutral"),
            "informant": thing("informant", "neutral"),
        },
        "goals": [{"id": "power", "text": "to rule these halls", "schemes": ["thefts"]}],
        "schemes": [{"id": "thefts", "text": "the thefts", "roles": ["thief"]}],
        "roles": [
            {"id": "master", "title": "the master", "thing": foe},
            {"id": "thief", "title": "a thief", "thing": foe, "motives": ["greed"]},
        ],
        "motives": [{"id": "greed", "text": "was bought"}],
    }


OFFER = Offer(
    Kind(
        name="plots",
        help="manual/plots",
        rank=80,
        model=PlotFile,
        noun="plot",
        about="A plot is a villain, with the goals, schemes and roles from which each run grows a network to uncover.",
        section="plots",
        errors=plot_errors,
        warnings=plot_warnings,
        contents=_contents,
        references=joined(
            {sort: [("schemes", ANY, *place) for place in places] for sort, places in IN_CHANGES.items()},
            props_at("roles", ANY),
            {tags_in("encounters"): [("roles", ANY, "seats")]},
            {"things": [("roles", ANY, "thing"), ("things", ANY)], "floors": [("roles", ANY, "floors")]},
        ),
        details=lambda plot: {"facts": [counted(len(plot.goals), "goal"), counted(len(plot.schemes), "scheme")]},
        blank=_blank,
    )
)

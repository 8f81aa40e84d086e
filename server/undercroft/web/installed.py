"""What this server has installed, so that no page needs to know a generator, a kind of file or a format by name."""

from typing import Any

from undercroft.analysis.editing.templates import templates
from undercroft.analysis.measures.metrics import metrics
from undercroft.core.extensions.plugin_report import plugin_summaries
from undercroft.engine.generator import generators, help_on
from undercroft.formats.format import formats
from undercroft.library.kind import Kind, kinds
from undercroft.survey.counting.figures import own_figures, sections


def what_is_installed() -> dict[str, Any]:
    return {
        "generators": list(generators()),
        "kinds": {folder: _kind(kind) for folder, kind in kinds().items()},
        "templates": [{"folder": each.folder, "noun": each.noun, "about": each.about} for each in templates()],
        "formats": [
            {
                "name": name,
                "label": each.label,
                "takes_prefabs": bool(each.prefab),
                "takes_runs": bool(each.run),
                "has_tileset": each.has_tileset,
            }
            for name, each in formats().items()
        ],
        "metrics": {name: {"about": each.about, "is_count": each.is_count} for name, each in metrics().items()},
        "figures": {
            name: {"about": each.about, "is_count": each.finest_bin >= 1} for name, each in own_figures().items()
        },
        "sections": sections(),
        "plugins": plugin_summaries(),
    }


def _kind(kind: Kind[Any]) -> dict[str, Any]:
    return {
        "title": kind.name.replace("_", " ").replace("-", " ").capitalize(),
        "noun": kind.noun,
        "about": kind.about,
        "help": help_on(kind),
        "is_drawn": kind.is_drawn,
        "inks": {glyph: ink._asdict() for glyph, ink in kind.inks.items()},
        "is_candidate": kind.is_candidate,
        "has_rooms": kind.has_rooms,
        "is_local": kind.is_local,
        "is_built": kind.is_built,
        "is_explained": kind.is_explained,
    }

"""Asks "Why not?" of a library in this process."""

from undercroft.analysis.explaining.absence import explain_absence
from undercroft.engine import runner
from undercroft.engine.build.dossier import Dossier


def why_not(library, ref, recipe, seed, depth=1, options=None):
    """The answer, with the level under `level`."""
    dossier = Dossier(library._snapshot.source(ref))
    level = runner.generate(library._snapshot, recipe, seed, depth, options, trace=True, dossier=dossier)
    return explain_absence(level, dossier) | {"level": level.to_dict()}

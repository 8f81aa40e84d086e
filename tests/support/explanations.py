"""Asks "Why not?" of a library in this process."""

from undercroft.analysis.explaining.absence import explain_absence
from undercroft.engine import runner
from undercroft.engine.build.why_not import WhyNotLog


def why_not(library, ref, recipe, seed, depth=1, options=None):
    """The answer, with the level under `level`."""
    why_not_log = WhyNotLog(library._snapshot.source(ref))
    level = runner.generate(library._snapshot, recipe, seed, depth, options, trace=True, why_not_log=why_not_log)
    return explain_absence(level, why_not_log) | {"level": level.to_dict()}

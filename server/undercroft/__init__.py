"""Undercroft: levels for tile-based games, from drawn prefabs and procedural generation.

>>> import undercroft
>>> undercroft.load().generate("garrison", seed="42", depth=1).to_dict()["width"]
100

Only the names in `__all__` are public.
"""

from undercroft.api import ContentError, Level, Library, Problem, RequestError, Run, UndercroftError, load

__all__ = ["ContentError", "Level", "Library", "Problem", "RequestError", "Run", "UndercroftError", "load"]

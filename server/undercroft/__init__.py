"""Undercroft: levels for tile-based games, from drawn prefabs and procedural generation.

>>> import undercroft
>>> library = undercroft.load()
>>> library.generate(library.recipes[0], seed="42", depth=1).to_dict()["seed"]
'42'

Only the names in `__all__` are public, here and in `undercroft.plugin`.
"""

from undercroft.api import ContentError, Level, Library, Problem, RequestError, Run, UndercroftError, load

__all__ = ["ContentError", "Level", "Library", "Problem", "RequestError", "Run", "UndercroftError", "load"]

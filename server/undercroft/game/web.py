"""What the worker of a web bundle calls. Each method takes and gives JSON as text."""

import gc
import json

from undercroft.api import load
from undercroft.formats.format import json_bytes
from undercroft.game.answers import answer


class Engine:
    def __init__(self, folder: str) -> None:
        gc.set_threshold(20_000)
        self._library = load(folder)

    def about(self, _: str) -> str:
        library = self._library
        recipes = {"recipes": library.recipes, "firstRecipe": library.first_recipe}
        return json.dumps({"hash": library.hash, **recipes, "releases": library.releases})

    def make(self, request: str) -> str:
        return json_bytes(answer(self._library, request)).decode()

    def routes(self, level: str) -> str:
        from undercroft.analysis.measures.routes import route_figures

        return json_bytes(route_figures(json.loads(level))).decode()

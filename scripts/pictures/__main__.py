"""Draws the manual's pictures, one for each page. Run `python -m scripts.pictures [PAGE]...` after `scripts/test`."""

import sys
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from scripts.pictures import diagrams, first_pages, maps, screens

FOLDER = Path(__file__).parents[2] / "docs/pictures"
PICTURES: dict[str, Callable[[], Image.Image]] = {
    "readme": first_pages.graph_beside_its_level,
    "generators": maps.every_generator,
    "tutorial": first_pages.first_flow,
    "answers": first_pages.run_of_every_answer,
    "monastery": first_pages.monastery,
    "workbench": screens.editor,
    "library-format": maps.rolls,
    "generation": screens.step,
    "garrisons": maps.garrisons,
    "floors": maps.floors,
    "population": maps.population,
    "dungeons": maps.dungeons,
    "flows-editor": screens.graph_editor,
    "flows": maps.flows,
    "overworld": maps.overworld,
    "dig-sites": maps.dig_sites,
    "runs": maps.campaign,
    "plots": screens.plot,
    "surveys": screens.survey,
    "playtest": screens.playtest,
    "tuning": screens.tuning,
    "import-export": screens.importing,
    "games": screens.game,
    "api": maps.rows_and_cells,
    "plugins": maps.plug_in,
    "plugins-tombs": maps.tombs,
    "deployment": diagrams.deployment,
}


def main() -> None:
    if unknown := set(sys.argv[1:]) - set(PICTURES):
        sys.exit(f"There is no picture {min(unknown)}. There are: {', '.join(PICTURES)}.")
    for page in sys.argv[1:] or PICTURES:
        picture = (
            PICTURES[page]()
            .convert("RGB")
            .quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
        )
        picture.save(FOLDER / f"{page}.png", optimize=True)


if __name__ == "__main__":
    main()

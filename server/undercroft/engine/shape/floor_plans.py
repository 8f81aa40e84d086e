"""The plan that lays the one floor to which a recipe hands a depth."""

from undercroft.core.memo import kept
from undercroft.engine.generator import generators
from undercroft.engine.recipe.encounter_params import EncounterParams
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.library.kinds.floors.schema import FloorFile
from undercroft.library.models.fields import FORMAT
from undercroft.library.palette import Roles
from undercroft.library.snapshot import Snapshot


def floor_file(library: Snapshot, floor_id: str | None) -> FloorFile | None:
    """The keys of a floor, or None if none is named or its file is malformed."""
    spec = library.sources[f"floors/{floor_id}"].parsed.model if floor_id else None
    return spec if isinstance(spec, FloorFile) else None


@kept(64)
def floor_plan(asker: Plan[Params], floor_id: str) -> Plan[Params]:
    """A bare recipe of that floor, with the tiles and the encounters of the recipe that hands it the depth.

    A floor that is `as_drawn` takes over no tiles, and no floor takes those of open country.
    """
    library, asked = asker.library, asker.params
    generator = next(each for each in generators().values() if "floors" in each.folders)
    bare = generator.recipe_model.model_validate({"format": FORMAT, "generator": generator.name, "floors": [floor_id]})
    taken: dict[str, object] = {"depths": asked.depths, "tags": asked.tags}
    if isinstance(asked, EncounterParams):
        taken |= {"usage": asked.usage, "mix": asked.mix}
    spec = floor_file(library, floor_id)
    if asker.generator.is_enclosed and not (spec and spec.as_drawn):
        taken["roles"] = {role: tile for role, tile in asked.roles.items() if role in (*Roles._fields, "start")}
    params = bare.model_copy(update=taken)
    return Plan(library, asker.source, generator, (), params, library.palette(Roles.of(params.roles)) or asker.palette)

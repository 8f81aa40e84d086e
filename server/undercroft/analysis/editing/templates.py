"""What a new file starts as."""

from undercroft.core.extensions.blame import why_missing
from undercroft.core.problems import RequestError, did_you_mean, quoted
from undercroft.engine.generator import Generator, generators
from undercroft.library.kind import Data, Template, kinds
from undercroft.library.models.fields import FORMAT
from undercroft.library.snapshot import Snapshot


def templates() -> list[Template]:
    """Lists the blank template of each kind of file, each followed by those that generators add for its folder."""
    added = [template for generator in generators().values() for template in generator.templates]
    found = []
    for folder, kind in kinds().items():
        found.append(Template(folder, kind.noun, kind.about, kind.blank))
        found += [template for template in added if template.folder == folder]
    return found


def new_file(library: Snapshot, noun: str, generator: str | None = None) -> Data:
    """Returns the data that a new file starts with. A recipe uses `generator`, or else the first one installed."""
    by_noun = {template.noun: template for template in templates()}
    if noun not in by_noun:
        raise RequestError("unknown-folder", f"There is no kind of file {quoted(noun)}. {did_you_mean(noun, by_noun)}")
    if by_noun[noun].folder != "recipes":
        return {"format": FORMAT, **by_noun[noun].blank(library)}
    name = generator or next(iter(generators()))
    if name not in generators():
        raise RequestError("unknown-generator", f"There is no generator {quoted(name)}. {why_missing(Generator, name)}")
    return {"format": FORMAT, "generator": name, **generators()[name].new_recipe(library)}

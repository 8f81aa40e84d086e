"""Random edits of a generated library: a prefab, a piece or a machine is added, drawn anew, altered or removed."""

from tests.support.proof.making import with_sound_files
from tests.support.proof.making.manifest import a_range

FOLDERS = ("encounters", "pieces", "rooms", "floors", "quadrants", "machines")


def random_edit(rng, files, library):
    """Returns what is done, the file's ref and its new data, which is None if it is removed.

    A file that another names is never removed, and one that keeps a pool from being empty is only drawn anew.
    """
    folder, action = rng.choice(FOLDERS), rng.choice(["add", "redraw", "alter", "remove"])
    refs = [ref for ref in files if ref.startswith(f"{folder}/")]
    if action in ("alter", "remove"):
        refs = [ref for ref in refs if not ref.endswith("/plain")]
    if action == "remove":
        named = str([file for ref, file in files.items() if ref.startswith(("recipes/", "plots/"))])
        return action, rng.choice([ref for ref in refs if f"'{ref.partition('/')[2]}'" not in named]), None
    ref = f"{folder}/added" if action == "add" else rng.choice(refs)
    if action == "alter":
        keys = rng.choice([{"weight": rng.choice([1, 100])}, {"depth": a_range(rng, 1, 7)}, {"max_per_map": 2}])
        return action, ref, files[ref] | keys
    return action, ref, with_sound_files(rng, library, [ref])[0][ref]

"""Finds a file again in another version of its library, where it may have another id."""

from undercroft.library.snapshot import Snapshot


def counterpart(ref: str, library: Snapshot, other: Snapshot) -> str:
    """The ref in `other` of the file that has the key of `library`'s file. If none has, that is `ref` itself."""
    key = library.key_of(ref)
    refs = [each.ref for each in other.folder(ref.partition("/")[0]).values() if other.key_of(each.ref) == key]
    return refs[0] if refs and ref not in refs else ref


def recipe_counterpart(recipe: str, library: Snapshot, other: Snapshot) -> str:
    return counterpart(f"recipes/{recipe}", library, other).partition("/")[2]

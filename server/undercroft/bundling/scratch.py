"""Puts files into the scratch folder in which a bundle is built. Each function makes the folders that it needs."""

from pathlib import Path

from undercroft.store.disk.atomic import write_scratch


def put(path: Path, content: bytes | str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_scratch(path, content.encode() if isinstance(content, str) else content)


def copy(source: Path, target: Path) -> None:
    """Copies a file, or a folder without Python's caches."""
    if not source.is_dir():
        put(target, source.read_bytes())
        return
    for entry in source.iterdir():
        if entry.name != "__pycache__":
            copy(entry, target / entry.name)

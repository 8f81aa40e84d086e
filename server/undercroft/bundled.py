"""Where the files that ship with the package are, in a wheel and in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent.parent

MANUAL_ROOT = _ROOT
"""The folder that has `README.md`, `CHANGELOG.md` and `docs/`."""
STATIC = _ROOT / "static"
TEMPLATES = _ROOT / "templates"
STARTER_LIBRARY = _ROOT / "prefabs"
LIBRARIES = _ROOT / "libraries"
"""The folder that has the other ready-made libraries."""

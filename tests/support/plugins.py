"""Plug-ins for tests, installed as real ones are: by an entry point in a package's metadata."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from shutil import copytree

import pytest

from undercroft.core.extensions.registry import SETTING, forget

EXAMPLE = Path(__file__).parents[2] / "docs/examples/plugin"
SOURCES = Path(__file__).parents[1] / "fixtures/plugins"
BSP_RECIPE = (EXAMPLE / "recipes/bsp.toml").read_text(encoding="utf-8")
TOMBS = EXAMPLE.with_name("plugin-tombs")
TOMBS_CODE = (TOMBS / "undercroft_tombs.py").read_text(encoding="utf-8")
TOMBS_RECIPE = (TOMBS / "recipes/tombs.toml").read_text(encoding="utf-8")


def pip_install_example(site):
    source = copytree(EXAMPLE, site.with_name(f"{site.name}-source"))
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site, source], check=True
    )
    return site


def write_plugin(site, name, text=None, version="1.0"):
    """Without `text`, it is the one of that name among the fixtures."""
    metadata = site / f"undercroft_{name}-1.dist-info"
    metadata.mkdir(parents=True, exist_ok=True)
    for path, content in {
        site / f"undercroft_{name}.py": text or (SOURCES / f"{name}.py").read_text(encoding="utf-8"),
        metadata / "METADATA": f"Metadata-Version: 2.1\nName: undercroft-{name}\nVersion: {version}\n",
        metadata / "entry_points.txt": f"[undercroft.plugins]\n{name} = undercroft_{name}:plugin\n",
    }.items():
        path.write_text(content, encoding="utf-8")
    return site


@contextmanager
def plugins_from(*sites):
    """Just those are installed meanwhile, for this process and for those that it starts."""
    names = [path.stem.removeprefix("undercroft_") for site in sites for path in site.glob("undercroft_*.py")]
    with pytest.MonkeyPatch.context() as patch:
        for site in sites:
            patch.syspath_prepend(site)
            patch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
        patch.setenv(SETTING, ",".join(names) or "none")
        forget()
        try:
            yield
        finally:
            forget()
            for name in names:
                sys.modules.pop(f"undercroft_{name}", None)

"""The parts of the runtime that go into a web bundle."""

import json
import shutil
import tarfile
from fnmatch import fnmatch
from importlib.metadata import PathDistribution
from pathlib import Path
from zipfile import ZipFile

from undercroft.bundling import runtime
from undercroft.bundling.notices import notice, package_notice
from undercroft.bundling.scratch import put

STANDARD_LIBRARY = "python_stdlib.zip"
_OF_PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", STANDARD_LIBRARY)
_UNUSED = (
    *("*.pyi", "*.pxd", "*.h", "*.a", "*/tests/*", "*_tests.*", "*/sboms/*", "pydantic/v1/*", "pydantic/mypy.py"),
    *("numpy/f2py/*", "numpy/testing/*", "numpy/_pyinstaller/*", "numpy/*/_examples/*", "numpy/linalg/lapack_lite.*"),
)
_OPTIONAL_IN_NUMPY = ("random", "fft", "polynomial")
_PYODIDE_NOTICE = """Pyodide is under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Its source is at {homepage}

Its JavaScript and WebAssembly are unchanged here. Part of python_stdlib.zip is
compiled to bytecode, and its list of packages is emptied.

It is built from Python (below), Emscripten, musl and libffi (MIT), LLVM's libc++
(Apache 2.0 with LLVM exceptions), and the libraries that Python's own modules
use, such as zlib and bzip2. Their notices are with their sources."""


def unpack_pyodide(downloads: Path, folder: Path) -> str:
    """Unpacks Pyodide into `folder`, and returns its licence notice."""
    wanted = {f"package/{name}" for name in (*_OF_PYODIDE, "package.json", "pyodide-lock.json")}
    with tarfile.open(downloads / runtime.PYODIDE.file) as archive:
        members = ((each.name, archive.extractfile(each)) for each in archive if each.name in wanted)
        files = {name.removeprefix("package/"): file.read() for name, file in members if file}
    for name in _OF_PYODIDE:
        put(folder / name, files[name])
    # With no packages listed, there is none that it could fetch.
    lock = json.loads(files["pyodide-lock.json"]) | {"packages": {}}
    put(folder / "pyodide-lock.json", json.dumps(lock))
    return notice(f"Pyodide {runtime.PYODIDE.version}", _PYODIDE_NOTICE.format_map(json.loads(files["package.json"])))


def unpack_wheels(downloads: Path, site: Path, plugin_code: bytes) -> list[str]:
    """Unpacks the wheels and returns their notices. NumPy's optional parts stay only if a plug-in mentions them."""
    unused = [*_UNUSED, *(f"numpy/{part}/*" for part in _OPTIONAL_IN_NUMPY if part.encode() not in plugin_code)]
    notices = []
    for pin in runtime.WHEELS:
        with ZipFile(downloads / pin.file) as wheel:
            for name in wheel.namelist():
                if not name.endswith("/") and not any(fnmatch(name, each) for each in unused):
                    put(site / name, wheel.read(name))
        metadata = site / f"{pin.name}-{pin.version}.dist-info"
        notices.append(package_notice(PathDistribution(metadata)))
        shutil.rmtree(metadata)
    return notices

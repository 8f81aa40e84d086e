"""What a process has installed, so that a worker with other code is refused before it counts anything."""

from functools import cache
from importlib.metadata import version

from undercroft.core.extensions.registry import plugins
from undercroft.core.problems import UndercroftError
from undercroft.engine.generator import generators


def installation() -> str:
    engines = ", ".join(f"{name} {each.engine}" for name, each in generators().items() if not each.plugin)
    loaded = [
        f"{origin.name} {origin.version} ({'not loaded' if failure else f'engine {origin.engine}'})"
        for origin, _, failure in plugins()
    ]
    return (
        f"Undercroft {_version()} ({engines}) with {'the plug-ins ' + ', '.join(loaded) if loaded else 'no plug-ins'}"
    )


def require_installation(wanted: str, code: str, remedy: str) -> None:
    """Raises an error in a worker whose installation differs from `wanted`, that of the process sending the work."""
    if wanted != installation():
        raise UndercroftError(code, f"A worker runs {installation()}, and this is {wanted}. {remedy}")


@cache
def _version() -> str:
    return version("undercroft")

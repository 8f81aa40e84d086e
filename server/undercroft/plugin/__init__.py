"""All that a plug-in needs. `docs/plugins.md` is its manual, and only the names in `__all__` are public.

A plug-in is an installed package whose entry point in the group `undercroft.plugins` is a `Plugin`.
"""

from undercroft.plugin.builder import Builder
from undercroft.plugin.declaring import Plugin
from undercroft.plugin.keys import Keys, key
from undercroft.plugin.soundness import assert_sound

__all__ = ["Builder", "Keys", "Plugin", "assert_sound", "key"]

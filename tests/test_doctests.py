import doctest
import importlib
import inspect
import pkgutil

import pytest

import undercroft

NAMES = ["undercroft", *(found.name for found in pkgutil.walk_packages(undercroft.__path__, "undercroft."))]
WITH_EXAMPLES = [module for module in map(importlib.import_module, NAMES) if " >>> " in inspect.getsource(module)]


@pytest.mark.parametrize("module", WITH_EXAMPLES, ids=lambda module: module.__name__)
def test_the_examples_in_docstrings_hold(module):
    failed, attempted = doctest.testmod(module)
    assert (failed, bool(attempted)) == (0, True)

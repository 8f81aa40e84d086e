"""Finds in the source every code that a problem or an error can have."""

import ast
import re
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[2]
_CODE = re.compile(r"[a-z]+(-[a-z]+)*")
_FOR_WHY_NOT = {"Finding", "note", "conclude"}
"""These take the code of a reason in "Why not?", which is no problem."""
_NO_PROBLEMS = {"generator", "outrun", "search"}
"""These are passed as codes are, but are two more such reasons and the topic of a draw."""
_ENDINGS = {
    "library/kinds/flows/checks.py": ("node", "zone"),
    "engine/shape/handoffs.py": ("recipe", "floor"),
    "engine/recipe/params.py": ("flow", "floor"),
    "engine/recipe/encounter_params.py": ("encounter", "machine", "room"),
    "analysis/checks/runs.py": ("recipe", "floor"),
}
"""The words with which a module ends a code such as f"unknown-{noun}". A new module that does so must be listed."""


def _places_of_code(trees):
    """For each function and class that takes a `code`, where it is among the arguments."""
    places = defaultdict(set)
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.FunctionDef):
            names = [each.arg for each in node.args.args if each.arg != "self"]
        elif isinstance(node, ast.ClassDef):
            names = [each.target.id for each in node.body if isinstance(each, ast.AnnAssign)]
            names = names or ["code"] * node.name.endswith("Error")
        else:
            continue
        if "code" in names and node.name not in _FOR_WHY_NOT:
            places[node.name].add(names.index("code"))
    return places


def _expressions_of_codes(tree, places):
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
            yield from (node.args[place] for place in places.get(name, ()) if place < len(node.args))
        elif isinstance(node, ast.Dict):
            yield from (value for key, value in zip(node.keys, node.values, strict=True) if _is_code(key))
        elif isinstance(node, ast.Assign):
            targets, values = (getattr(each, "elts", [each]) for each in (node.targets[0], node.value))
            yield from (value for target, value in zip(targets, values, strict=False) if _is_code(target))


def _is_code(node):
    name = getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "value", None)
    return name in ("code", "PLUGIN_FAILED")


def _values(node, module):
    if isinstance(node, ast.IfExp):
        return _values(node.body, module) + _values(node.orelse, module)
    if isinstance(node, ast.JoinedStr) and str(getattr(node.values[0], "value", "")).endswith("-"):
        return [node.values[0].value + ending for ending in _ENDINGS[module]]
    return [node.value] if isinstance(node, ast.Constant) and _CODE.fullmatch(str(node.value)) else []


def problem_codes():
    package = ROOT / "server/undercroft"
    trees = {path.relative_to(package).as_posix(): ast.parse(path.read_bytes()) for path in package.rglob("*.py")}
    places = _places_of_code(trees.values())
    codes = {
        code
        for module, tree in trees.items()
        for expression in _expressions_of_codes(tree, places)
        for code in _values(expression, module)
    }
    of_pages = re.findall(r'code: "([a-z-]+)"', (ROOT / "static/lib/api.js").read_text(encoding="utf-8"))
    # The router's own refusals are named after their HTTP status.
    return codes - _NO_PROBLEMS | {*of_pages, "not-found", "method-not-allowed"}

"""Reads a library's files as plain data, by ref, and the short forms that their values may take."""

import tomllib


def files_in(folder):
    paths = [folder / "library.toml", *folder.glob("*/*.toml")]
    return {
        path.relative_to(folder).with_suffix("").as_posix(): tomllib.loads(path.read_text(encoding="utf-8"))
        for path in paths
    }


def listed(value):
    return value if isinstance(value, list) else [value]


def is_within(span, number):
    """`span` is a range or one number. None holds every number."""
    return span is None or listed(span)[0] <= number <= listed(span)[-1]


def suits(rule, flags):
    """Whether the flags meet the `when` and `unless` of a file or a rule."""
    return {*listed(rule.get("when", []))} <= {*flags} and not {*listed(rule.get("unless", []))} & {*flags}


def flags_of(level):
    return level["options"].get("flags", [])


def refs_in(level):
    """The ref of each file that is placed in a level, once for each copy."""
    return [each["prefab"] for each in level["placements"]]


def required_ref(requirement):
    """The file that a requirement names, or None if it asks for a tag."""
    return next((f"{key}s/{requirement[key]}" for key in ("encounter", "machine", "room") if key in requirement), None)


def is_as_drawn(level, files):
    return any(files[ref].get("as_drawn") for ref in refs_in(level))

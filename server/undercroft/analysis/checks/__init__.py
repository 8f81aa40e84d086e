"""The problems that `check` finds across the files of a library."""

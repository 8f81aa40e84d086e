"""What the files mean: their schema, each file's own faults, and compiled prefabs."""

"""Grids, keyed chance, the level and its trace. No I/O, and no game."""

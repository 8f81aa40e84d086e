"""Turns other tools' drawings into prefabs of a library."""

"""Packs the engine and a library into a folder that a game ships."""

"""Levels and prefabs as other tools' files."""

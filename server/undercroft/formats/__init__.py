"""Levels and prefabs in other forms: text, pictures and schemas."""

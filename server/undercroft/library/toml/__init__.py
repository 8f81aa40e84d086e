"""TOML as text: the line of each key, and how data is written."""

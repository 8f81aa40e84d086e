"""Saving new data into a TOML file while keeping the comments and layout that it has."""

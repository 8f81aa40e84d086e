"""The library's folder on disk."""

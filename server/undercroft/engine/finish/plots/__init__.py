"""Puts into a level what the run's plots have dealt to it."""

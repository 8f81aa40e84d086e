"""Figures from one level, and checks across the files of a library."""

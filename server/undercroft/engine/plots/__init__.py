"""Plots: the network that a seed grows from one, and what each level gets of it."""

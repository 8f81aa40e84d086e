"""Grows each plot's network of agents, schemes and clues over the levels of a run."""

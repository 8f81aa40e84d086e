"""Many seeds: tallies, search, impact, and where that work runs."""

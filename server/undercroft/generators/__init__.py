"""The generators, and what they share: requests, plans, contents and encounters."""

"""The manual's pictures."""

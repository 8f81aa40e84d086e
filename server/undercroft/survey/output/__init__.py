"""A study's result as text, CSV or JSON."""

"""Figures and routes that are worked out from one finished level."""

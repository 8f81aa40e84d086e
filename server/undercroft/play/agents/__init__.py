"""Agents: each weighs what it could do by its needs, and does the best."""

"""The orders that a designer gives to agents, and the power that those orders cost."""

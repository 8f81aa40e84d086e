"""Exerting control: the orders that a designer gives to agents, and the power that they take."""

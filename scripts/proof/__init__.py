"""Judges many levels, runs and generated libraries with the tests' judges, which share no code with the engine."""

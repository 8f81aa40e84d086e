"""Encounters: which go where, and how each is inserted. Any generator that offers sites can use this."""

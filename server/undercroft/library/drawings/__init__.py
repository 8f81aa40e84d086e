"""Drawn grids: their glyphs, their rolls, and whether each roll is sound."""

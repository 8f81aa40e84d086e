"""Points, rectangles, grids of tiles, sets of cells, and what a neighbour is."""

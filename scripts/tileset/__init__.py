"""The tilesets of the libraries that ship. `python -m scripts.tileset` draws them."""

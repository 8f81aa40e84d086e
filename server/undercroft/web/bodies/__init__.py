"""The request bodies that several routes take."""

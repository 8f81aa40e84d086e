"""Which encounter goes into which placeholder room, and how each is inserted."""

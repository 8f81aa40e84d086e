"""The generators that come with Undercroft. Each is a folder with an `OFFER`, and none imports another."""

"""The kinds of file that come with Undercroft. Each module has an `OFFER`, and is found by being here."""

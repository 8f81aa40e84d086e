"""The registry of all that can be added to Undercroft, and the errors that name a plug-in."""

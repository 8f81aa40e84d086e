"""The pydantic models that kinds of file share, and where names stand in them."""

"""The FastAPI app: one router for each resource."""

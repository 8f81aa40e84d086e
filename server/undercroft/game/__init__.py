"""What runs inside a bundle. It imports only the standard library, NumPy and pydantic."""

"""What is asked for: the keys of a recipe, a request, and the plan that joins a recipe to its library."""

"""What runs a generator, and the parts that generators share."""

"""What the generators' own checks share."""

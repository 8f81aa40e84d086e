"""What is done to any generator's level: its stairs, changes, budgets, plots and events."""

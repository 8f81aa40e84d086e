"""What any generator does with drawings: choose and stamp them, fill their slots, insert encounters, and add locks."""

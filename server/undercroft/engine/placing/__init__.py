"""What any generator does with drawings: stamp them, fill their slots, and insert encounters."""

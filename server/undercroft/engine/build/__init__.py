"""One level in the making: its caps, loot, needs and explanations."""

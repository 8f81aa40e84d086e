"""A run as a value: its levels, their links, and what is dealt to each before any is made."""

"""Walking a level by one set of rules, and agents who play it by those."""

"""Where the parts of a study run: in this process, in a pool, or on a cluster."""

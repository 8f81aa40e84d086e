"""The database: a library's history, snapshots, shares and jobs."""

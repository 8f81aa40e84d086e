"""Safe writes to the library's folder, which is the present, and the database, which is the past."""

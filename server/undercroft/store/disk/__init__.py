"""Reading and safely writing the files of a library's folder."""

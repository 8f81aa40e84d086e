"""Judges that read only what was made, as JSON, and the library's files, as plain data. They use no engine code.

Each returns a list of what is wrong, in words.
"""

"""The rules of walking. `static/walk/` follows them, and a test holds it to their transcripts."""

"""The rules of walking. `static/walk/` repeats them, and a test checks that the two agree."""

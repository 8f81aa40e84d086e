"""What the editor shows beside a file, and what an edit would break."""

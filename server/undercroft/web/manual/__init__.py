"""The manual as the workbench serves it: its files, its pages rendered from Markdown, and its search."""

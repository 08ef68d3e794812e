"""The document tree, and one writer for each format. Nothing here knows any statistics."""

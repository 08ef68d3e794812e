"""What an exercise kind is, and the built-in kinds."""

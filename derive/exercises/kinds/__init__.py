"""The built-in kinds, one to a module. They use only what a user's kind can use."""

"""From a page of text to statements: chains of parsed sides, each with its line."""

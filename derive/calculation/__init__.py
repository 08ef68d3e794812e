"""Named quantities, the steps between them, and the mistakes that people make there."""

"""All that the command does, for programs and notebooks. `derive` exports these names."""

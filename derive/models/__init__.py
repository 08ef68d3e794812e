"""The statistics: problems, fits, codings and derivations. Nothing here knows a format."""

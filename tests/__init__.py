"""A package, so that no installed package named `tests` can hide `tests.support`."""

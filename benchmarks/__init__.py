"""Benchmarks, apart from the test suite. Run them all with `make benchmark`."""

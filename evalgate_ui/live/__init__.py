"""Calling a model from Run, and retrying or judging a saved run from Report."""

"""Figures drawn from runs: metrics, comparisons, agreement and their charts."""

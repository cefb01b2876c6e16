"""Runs every benchmark, or those named: `python -m benchmarks check pages`."""

import sys
from importlib import import_module

BENCHMARKS = ("check", "files", "reports", "store", "live", "spec", "pages")

chosen = sys.argv[1:] or BENCHMARKS
if unknown := set(chosen) - set(BENCHMARKS):
    sys.exit(f"Unknown: {', '.join(sorted(unknown))}. Choose from {', '.join(BENCHMARKS)}.")
sys.argv[1:] = []
for name in chosen:
    import_module(f"benchmarks.{name}").main()

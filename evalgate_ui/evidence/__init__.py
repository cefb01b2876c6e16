"""The parts that show runs: verdicts, results, the dashboard, filters and comparisons."""

"""The parts that show runs: verdicts, results, the dashboard, filters and comparisons."""

from evalgate_ui import url as url  # For the Spec Agent page, until it imports this directly.

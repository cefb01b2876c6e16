"""The parts of the Spec Agent page."""

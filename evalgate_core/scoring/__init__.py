"""The rules: pure functions from cases and responses to scores and a decision."""

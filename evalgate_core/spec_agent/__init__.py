"""The spec agent: from an idea to a PRD, stories and a prototype, graded and repaired."""

"""Reads case and response files, and writes exports and reports."""

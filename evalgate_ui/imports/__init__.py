"""Brings files into the app, and takes cases out of it."""

"""Signing up, in and out, and staying signed in."""

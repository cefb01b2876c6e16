"""Translates the files of other evaluation tools, and lists what does not carry over."""

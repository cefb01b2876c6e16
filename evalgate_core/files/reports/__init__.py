"""Writes a run as a file for a script, a spreadsheet, a pull request, a CI server or a reader."""

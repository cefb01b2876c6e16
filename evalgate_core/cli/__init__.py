"""The `evalgate` commands."""

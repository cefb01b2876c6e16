"""The demo: a shop's support assistant, and a prompt change that should not ship."""

"""Accounts and data. Every read and write is a function in `sql/`, reached by either transport."""

"""Reads and writes tables, such as rosters, as spreadsheets really save them."""

"""Reads and checks an assignment's TOML file and the instructor's own exercises."""

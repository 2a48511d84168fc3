"""Starts a new course folder, and checks the exercises in it."""

"""Grades a student's own work on their machine, from the command or from Python."""

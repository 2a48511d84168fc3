"""Grades a submission: reads it, runs it in isolation, scores it and explains the score."""

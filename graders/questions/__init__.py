"""Draws, words and marks the questions that are answered with a number or a letter."""

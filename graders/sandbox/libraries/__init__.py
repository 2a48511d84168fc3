"""Decides what a student's imports find inside the worker."""

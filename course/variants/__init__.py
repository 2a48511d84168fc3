"""Deals each student a variant, records it, and turns it into tasks."""

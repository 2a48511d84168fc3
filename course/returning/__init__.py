"""Puts feedback into the forms in which Moodle and Canvas hand it back to students."""

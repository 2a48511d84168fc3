"""Finds evidence of copying in a class. It is for staff to judge, and changes no score."""

"""Makes cases and answers from an exercise's own code, and proves the exercise sound."""

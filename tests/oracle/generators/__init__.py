"""Seeded inputs that the suites share."""

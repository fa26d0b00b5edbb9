"""Runs the suites on the real frameworks, and records the answers or compares them with opsem."""

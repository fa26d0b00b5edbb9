"""Runs the operators that slice and gather."""

"""Runners for matrix products."""

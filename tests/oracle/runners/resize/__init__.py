"""Runners for the operators that resize."""

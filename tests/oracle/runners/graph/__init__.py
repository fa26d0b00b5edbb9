"""Runs a graph of several nodes as one model."""

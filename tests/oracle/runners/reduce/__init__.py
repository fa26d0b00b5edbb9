"""Runs the reductions and softmax."""

"""Runners of the pooling operators."""

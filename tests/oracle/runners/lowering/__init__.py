"""Lowering of one-operator models."""

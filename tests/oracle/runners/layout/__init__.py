"""Runners for Pad, Reshape, Transpose and Unsqueeze."""

"""Pad, Reshape, Transpose and Unsqueeze."""

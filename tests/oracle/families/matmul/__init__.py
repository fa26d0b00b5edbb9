"""Matrix products of floats and of plain integers."""

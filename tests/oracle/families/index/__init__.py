"""Cases of the operators that slice and gather."""

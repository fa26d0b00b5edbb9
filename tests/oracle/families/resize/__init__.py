"""Cases for the operators that resize."""

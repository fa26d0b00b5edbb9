"""Cases of float convolutions and their transposes."""

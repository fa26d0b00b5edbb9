"""Runs float convolutions and their transposes."""

"""The structural operators: a folder for each family, with a module for each framework."""

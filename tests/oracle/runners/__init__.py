"""Code that runs inside a framework's environment: Python 3.7 or later, with any NumPy."""

"""Maximum, average, global and adaptive pooling."""

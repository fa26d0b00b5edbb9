"""The cases of the reductions and softmax."""

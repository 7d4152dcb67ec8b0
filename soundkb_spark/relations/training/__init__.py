"""Labels, trainer and evaluation of the path classifier."""

"""Labels, trainers and evaluation of the phrase classifiers."""

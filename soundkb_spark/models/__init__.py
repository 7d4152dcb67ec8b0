"""What the parser, the classifiers and the audio job share: encoder, word vectors, training and export."""

"""The paper's codebook and topic model."""

from collections.abc import Sequence

import numpy as np

ALPHA, BETA = 0.1, 0.01
GIBBS_SWEEPS = 100
INFERENCE_ROUNDS = 30


def train_codebook(frames: np.ndarray, size: int) -> np.ndarray:
    """Fewer codewords if there are too few different frames."""
    from sklearn.cluster import KMeans

    frames = np.unique(frames, axis=0)
    k_means = KMeans(max(1, min(size, len(frames) // 4)), init="random", n_init=1, max_iter=10, random_state=0)
    return k_means.fit(frames).cluster_centers_.astype(np.float32)


def train_topics(documents: Sequence[np.ndarray], words: int, topics: int, sampler: str) -> np.ndarray:
    """Each topic's distribution over the codewords."""
    if sampler == "gensim":
        from gensim.models import LdaModel

        bags = [list(zip(*np.unique(document, return_counts=True), strict=True)) for document in documents]
        names = {word: str(word) for word in range(words)}
        model = LdaModel(bags, topics, names, passes=5, chunksize=256, alpha=[ALPHA] * topics, eta=BETA, random_state=0)
        return model.get_topics().astype(np.float32)
    import tomotopy

    gibbs = tomotopy.LDAModel(k=topics, alpha=ALPHA, eta=BETA, seed=0)
    gibbs.optim_interval = 0
    for document in documents:
        gibbs.add_doc(list(map(str, document.tolist())))
    gibbs.train(GIBBS_SWEEPS, workers=1)  # more workers would give other topics each time
    topic_words = np.full((topics, words), 1e-9, np.float32)
    topic_words[:, list(map(int, gibbs.used_vocabs))] = [gibbs.get_topic_word_dist(topic) for topic in range(topics)]
    return topic_words


def infer_topics(counts: np.ndarray, topic_words: np.ndarray) -> np.ndarray:
    """The topic proportions of a bag of codewords, by the fixed point for its Dirichlet parameter γ."""
    from scipy.special import digamma

    seen = np.flatnonzero(counts)
    likelihoods = topic_words[:, seen].astype(float)
    gamma = np.ones(len(topic_words))
    for _ in range(INFERENCE_ROUNDS):
        prior = np.exp(digamma(gamma))
        gamma = ALPHA + prior * (likelihoods @ (counts[seen] / (prior @ likelihoods + 1e-100)))
    return (gamma / gamma.sum()).astype(np.float32)

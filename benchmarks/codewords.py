"""The paper's audio recipe, file to codewords, beside librosa and scikit-learn, on one core."""

import librosa
import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits
from timing import DATA, compare, timed, use_one_core

from soundkb_spark.audio.decoding import RATE, decode
from soundkb_spark.audio.spectra import Codebook, mfcc

FILES = sorted((DATA / "audio/esc50/audio").iterdir())


def their_frames(file):
    return librosa.feature.mfcc(y=librosa.load(file, sr=RATE)[0], sr=RATE, n_fft=512, hop_length=160).T


def our_words(file):
    with file.open("rb") as stream:
        return np.concatenate([codebook.words(mfcc(block)) for block in decode(stream)])


if __name__ == "__main__":
    frames = np.unique(np.concatenate([their_frames(file) for file in FILES[::12]]), axis=0)
    k_means = KMeans(4096, init="random", n_init=1, max_iter=3, random_state=0).fit(frames)
    codebook = Codebook(k_means.cluster_centers_)
    use_one_core()
    threadpool_limits(1)
    (ours, found), (theirs, expected) = (
        min(
            (timed(lambda way=way: np.concatenate([way(file) for file in FILES])) for _ in range(2)),
            key=lambda run: run[0],
        )
        for way in (our_words, lambda file: k_means.predict(their_frames(file)))
    )
    length, same = len(found) / 100, f"{np.mean(found == expected):.3%} of codewords equal"
    compare("audio to codewords", "librosa + scikit-learn", length / ours, length / theirs, "audio s/s", same)

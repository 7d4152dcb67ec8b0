"""The paper's audio recipe, file to codewords, beside librosa and scikit-learn, on one core."""

import tempfile
from pathlib import Path

import librosa
import numpy as np
import soundfile
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits
from timing import DATA, compare, timed, use_one_core

from soundkb_spark.audio.decoding import RATE, decode
from soundkb_spark.audio.spectra import Codebook, mfcc

FILES = sorted((DATA / "audio/esc50/audio").iterdir())


def their_frames(file):
    return librosa.feature.mfcc(y=librosa.load(file, sr=RATE)[0], sr=RATE, n_fft=512, hop_length=160).T


def their_words(file):
    return k_means.predict(their_frames(file))


def our_words(file):
    with file.open("rb") as stream:
        return np.concatenate([codebook.words(mfcc(block)) for block in decode(stream)])


def race(name, files):
    ours = theirs = same = count = 0
    for file in files * 2:  # turn about, so that a change in the machine's speed hits both
        (our_time, found), (their_time, expected) = timed(our_words, file), timed(their_words, file)
        ours, theirs = ours + our_time, theirs + their_time
        same, count = same + np.sum(found == expected), count + len(found)
    note = f"{same / count:.3%} of codewords equal"
    compare(name, "librosa + scikit-learn", count / 100 / ours, count / 100 / theirs, "audio s/s", note)


if __name__ == "__main__":
    frames = np.unique(np.concatenate([their_frames(file) for file in FILES[::12]]), axis=0)
    k_means = KMeans(4096, init="random", n_init=1, max_iter=3, random_state=0).fit(frames)
    codebook = Codebook(k_means.cluster_centers_)
    use_one_core()
    threadpool_limits(1)
    race("audio to codewords, Vorbis", FILES)
    with tempfile.TemporaryDirectory() as name:
        for file in FILES:
            soundfile.write(Path(name, f"{file.stem}.wav"), *soundfile.read(file))
        race("audio to codewords, WAV", sorted(Path(name).iterdir()))

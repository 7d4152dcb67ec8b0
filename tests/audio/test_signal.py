import io

import av
import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from soundkb_spark.audio import whisper
from soundkb_spark.audio.decoding import BLOCK_STEPS, RATE, STEP, decode
from soundkb_spark.audio.events import mean_precision, score_events
from soundkb_spark.audio.hierarchy import assign_leaves, grow
from soundkb_spark.audio.spectra import Codebook, mfcc
from soundkb_spark.audio.synthesis import synthesise
from soundkb_spark.audio.topics import infer_topics, train_topics
from soundkb_spark.models.pretrained import model_folder

SIREN = synthesise("siren", np.random.default_rng(0))


def tone(seconds, rate):
    return (0.5 * np.sin(2 * np.pi * 440 * np.arange(seconds * rate) / rate)).astype(np.float32)


def pitch(samples):
    return np.abs(np.fft.rfft(samples[:RATE])).argmax()


@pytest.mark.parametrize(
    ("kind", "rate", "channels"), [("WAV", 8000, 1), ("FLAC", 96000, 6), ("OGG", 22050, 2), ("MP3", 44100, 2)]
)
def test_any_rate_and_channel_count_decodes_to_16_khz_mono(kind, rate, channels):
    soundfile.write(file := io.BytesIO(), np.tile(tone(2, rate)[:, None], channels), rate, format=kind)
    (block,) = decode(io.BytesIO(file.getvalue()))
    assert abs(len(block) - 2 * RATE) < STEP and pitch(block) == 440


def test_the_sound_track_of_a_video_comes_in_bounded_blocks():
    with av.open(file := io.BytesIO(), "w", "mp4") as video:
        pictures, sound = (
            video.add_stream("mpeg4", 1, width=32, height=32),
            video.add_stream("aac", 8000, layout="mono"),
        )
        frame = av.AudioFrame.from_ndarray(tone(35, 8000)[None], "fltp", "mono")
        frame.sample_rate = 8000
        video.mux([*pictures.encode(av.VideoFrame(32, 32)), *pictures.encode(), *sound.encode(frame), *sound.encode()])
    first, second = decode(io.BytesIO(file.getvalue()))
    assert len(first) == BLOCK_STEPS * STEP and pitch(second) == 440


def test_mfccs_and_codewords_equal_librosas_and_scikit_learns():
    import librosa
    from sklearn.cluster import KMeans

    theirs = librosa.feature.mfcc(y=SIREN, sr=RATE, n_fft=512, hop_length=160).T
    assert np.allclose(mfcc(SIREN), theirs, atol=0.01)
    k_means = KMeans(32, random_state=0).fit(theirs)
    assert Codebook(k_means.cluster_centers_).words(mfcc(SIREN)).tolist() == k_means.predict(theirs).tolist()


@given(st.integers(0, 2**32 - 1), st.integers(1, 200), st.integers(1, 200), st.sampled_from([0.1, 1, 100]))
def test_a_frames_codeword_is_its_nearest_centre(seed, centre_count, frame_count, loudness):
    random, scale = np.random.default_rng(seed), [loudness, 5, 5]
    centres, frames = (random.normal(0, scale, (count, 3)).astype(np.float32) for count in (centre_count, frame_count))
    distances = np.square(frames[:, None] - centres).sum(2)
    found = distances[np.arange(frame_count), Codebook(centres).words(frames)]
    assert np.allclose(found, distances.min(1), atol=0.05)


def test_our_whisper_layers_equal_those_of_transformers(monkeypatch):
    import torch
    from transformers import WhisperFeatureExtractor, WhisperModel

    monkeypatch.setattr(whisper, "POSITIONS", 1500)
    folder, samples = model_folder("openai/whisper-tiny"), np.tile(SIREN, 10)
    weights = whisper.read_whisper(folder, 1)
    features = WhisperFeatureExtractor.from_pretrained(folder)(samples, sampling_rate=RATE, return_tensors="pt")
    with torch.no_grad():
        theirs = WhisperModel.from_pretrained(folder).encoder(features.input_features, output_hidden_states=True)
    ours = whisper.encode(samples, weights)[1] + weights["embed_positions.weight"]
    assert np.abs(ours - theirs.hidden_states[1][0].numpy()).mean() < 0.002


@pytest.mark.parametrize("sampler", ["gibbs", "gensim"])
def test_topics_tell_two_kinds_of_document_apart(sampler):
    random = np.random.default_rng(0)
    topic_words = train_topics([random.integers(5, size=60) + 5 * (n % 2) for n in range(60)], 10, 2, sampler)
    low, high = (infer_topics(np.repeat(counts, 5), topic_words) for counts in ([9, 0], [0, 9]))
    assert low.argmax() != high.argmax() and min(low.max(), high.max()) > 0.9


@given(st.integers(1, 40), st.integers(0, 99), st.sampled_from([0.1, 0.5, 1.0]), st.sampled_from(["ward", "complete"]))
def test_every_cut_assigns_every_leaf(count, seed, share, linkage):
    leaves = np.random.default_rng(seed).integers(3, size=(count, 2)).astype(float)
    tree = grow("wind", leaves, list(map(str, range(count))), linkage)
    for height in (share, tree.natural_cut()):
        parts = tree.cut(height, 0.1)
        assert set(assign_leaves(tree, parts)) == set(range(len(parts)))
        assert [part.name for part in parts] == ["wind"] or all(len(part.leaves) >= 0.1 * count for part in parts)


def test_events_are_learned_and_normalised_map_is_zero_at_chance():
    events = np.eye(2, dtype=bool)[np.arange(20) % 2]
    assert score_events(events * 0.8 + 0.1, events, np.arange(20) > 13) == ((1, 1), (1, 1))
    assert mean_precision(events, np.zeros((20, 2))) == (0.5, 0)

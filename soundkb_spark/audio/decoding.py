"""Any audio or video file to 16 kHz mono, a block at a time."""

from collections.abc import Iterable, Iterator
from typing import IO

import av
import numpy as np
import soundfile
import soxr

RATE = 16_000
STEP = RATE // 10  # everything after decoding counts in steps of 100 ms
BLOCK_STEPS = 300
_READ_FRAMES = 2**17


class BadAudio(Exception):
    """`status` is how the `recordings` table counts it."""

    def __init__(self, status: str, cause: str) -> None:
        super().__init__(cause)
        self.status = status


def decode(file: IO[bytes]) -> Iterator[np.ndarray]:
    """Blocks of BLOCK_STEPS steps; the last is shorter. The length is what decodes, since an MP3's header can lie."""
    try:
        yield from _in_blocks(_resampled(_pieces(file)), BLOCK_STEPS * STEP)
    except (av.FFmpegError, soundfile.LibsndfileError) as error:
        raise BadAudio("corrupt", getattr(error, "strerror", None) or "the audio cannot be decoded") from error


def _pieces(file: IO[bytes]) -> Iterator[tuple[int, np.ndarray]]:
    """Each piece's rate, and its samples by channel. libsndfile is the faster, and FFmpeg reads all the rest."""
    is_plain = file.read(4) in (b"RIFF", b"fLaC", b"OggS")
    file.seek(0)
    try:
        sound = soundfile.SoundFile(file) if is_plain else None
    except soundfile.LibsndfileError:
        sound = None
    if sound is not None:
        with sound:
            while len(piece := sound.read(_READ_FRAMES, "float32", always_2d=True)):
                yield sound.samplerate, piece.T
        return
    file.seek(0)
    # A playlist could make FFmpeg open other files and hosts.
    with av.open(file, "r", options={"protocol_whitelist": "none"}) as container:
        if not container.streams.audio:
            raise BadAudio("corrupt", "the file has no sound track")
        to_float = av.AudioResampler("fltp")
        for frame in container.decode(audio=0):
            yield from ((part.sample_rate, part.to_ndarray()) for part in to_float.resample(frame))


def _resampled(pieces: Iterable[tuple[int, np.ndarray]]) -> Iterator[np.ndarray]:
    stream = None
    for rate, channels in pieces:
        mono = np.nan_to_num(channels[0] if len(channels) == 1 else channels.mean(0), posinf=0, neginf=0)
        if rate != RATE:
            stream = stream or soxr.ResampleStream(rate, RATE, 1)
            mono = stream.resample_chunk(mono)
        yield mono
    if stream:
        yield stream.resample_chunk(np.zeros(0, np.float32), last=True)


def _in_blocks(pieces: Iterable[np.ndarray], size: int) -> Iterator[np.ndarray]:
    held: list[np.ndarray] = []
    count = 0
    for piece in pieces:
        held.append(piece)
        count += len(piece)
        if count >= size:
            *whole, rest = np.split(np.concatenate(held), range(size, count + 1, size))
            yield from whole
            held, count = [rest], len(rest)
    if count:
        yield np.concatenate(held)

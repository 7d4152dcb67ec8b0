"""A marked sound as a phrase that can stand alone: "a dog barked" gives "dog barking"."""

from collections.abc import Iterator

from soundkb_spark.concepts.patterns import Candidate, pattern_of
from soundkb_spark.syntax.parse import Span
from soundkb_spark.tagger.marks import Marked, SoundMark
from soundkb_spark.words import can_be_verb, gerund

# The shapes beyond the paper's six.
WITH_OF, OTHER = "P7", "P9"
_PARTICLES = {"away", "by", "down", "in", "off", "on", "out", "over", "past", "up"}
_PASSIVE = {"being", "be", "is", "are", "was", "were", "been"}

Word = tuple[str, str]  # in lower case, with its tag


def marked_phrases(sentence: Marked) -> Iterator[Candidate]:
    """Those with a name of plain words."""
    phrases = (_phrase(sentence, mark) for mark in sentence.sounds)
    return (phrase for phrase in phrases if phrase.name.replace(" ", "").replace("-", "").isalnum())


def _phrase(sentence: Marked, mark: SoundMark) -> Candidate:
    source, head, is_verb = mark.source, mark.end - 1, _is_verb(sentence, mark)
    action = _words(sentence, mark.span)
    if is_verb:
        action = [*_words(sentence, Span(mark.start, head)), (gerund(sentence.words[head]), "VBG")]
    words = _arrange(sentence, mark, source, action) if source else action
    name, tags = (" ".join(part) for part in zip(*words, strict=True))
    pattern = pattern_of(tags) or (WITH_OF if " of " in name else OTHER)
    return Candidate(
        span=Span(min(mark.start, source.start), max(mark.end, source.end)) if source else mark.span,
        name=name,
        tags=tags,
        pattern=pattern,
        trigger=sentence.words[head],
        action=head,
        maker=source.end - 1 if source else None,
        source=" ".join(word for word, _ in _words(sentence, source)) if source else None,
        named=" ".join(word for word, _ in action),
        is_verb=is_verb or pattern == WITH_OF,
        implied=mark.implied,
        score=mark.score,
    )


def _is_verb(sentence: Marked, mark: SoundMark) -> bool:
    """Tags are least sure in capitals and fragments. What follows a plural source is its verb: "DOGS BARK"."""
    head = mark.end - 1
    tag = sentence.tags[head]
    follows_plural = mark.source_end == head and sentence.tags[head - 1] in ("NNS", "NNPS")
    is_noun = tag.startswith("NN") and not follows_plural
    return tag.startswith("VB") or (not is_noun and can_be_verb(sentence.words[head]))


def _arrange(sentence: Marked, mark: SoundMark, span: Span, action: list[Word]) -> list[Word]:
    """In the sentence's own order, with the small word that the phrase needs."""
    source, is_verb = _words(sentence, span), action[-1][1] == "VBG"
    following = _words(sentence, Span(mark.end, mark.end + 1))
    tag = following[0][1] if following else ""
    if span.start > mark.start:
        if tag == "IN":  # "hum of electricity", "knocking on door"
            return action + following + source
        return action + source if is_verb else source + action  # "barking dogs"
    if sentence.tags[mark.start] == "VBN" and sentence.words[mark.start - 1] in _PASSIVE:
        return action + source
    is_particle = tag in ("RP", "RB") and following[0][0] in _PARTICLES  # "alarm going off", "train pulling in"
    return source + action + (following if is_verb and is_particle else [])


def _words(sentence: Marked, span: Span) -> list[Word]:
    """Screenplays put sounds in capitals, so a proper noun is tagged as a common one. A hyphen becomes a space."""
    pairs = zip(sentence.words[span.start : span.end], sentence.tags[span.start : span.end], strict=True)
    words = [(word, tag.replace("NNP", "NN")) for word, tag in pairs]
    return [pair for pair in words if pair[0] != "-"] or words

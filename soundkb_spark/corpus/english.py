"""Whether a sentence, or a page, is English. Function words decide, since n-gram models fail on short texts."""

import re

from resiliparse.parse.lang import detect_fast

from soundkb_spark.corpus.cues import words_of

# Neither list holds a word that is common on both sides, such as "a", "in", "die", "so" or "was".
_ENGLISH = b"""
    the and of to that it with you your his she they their them this these those there then than from by at be been
    is are were have has had not but or if what which who when where while how why would could should can will our
    its him we my out up into upon about after before through over down all some any each every more very only just
    like did does said heard hear sound
"""
_FOREIGN = """
    der das und ist nicht ein eine einen einem mit von zu dem den auf für sich auch im wird sind oder aus bei nach
    wie ich sie wir zum zur über le la les des du et est une dans pour que qui sur avec pas au aux ce cette il elle je
    vous nous ne sont el los las del una por con para es se su sus más como pero muy al lo un de en di che della per
    più gli è nel alla sono uma não em os da dos mais ao é um het een van niet voor zijn ook op te dat och att är på
    som det för med av og ikke til er jag jeg się nie jest że na za od je ja ei että oli bir ve bu için ile yang dan
    untuk dengan ini dari tidak și în cu az egy hogy és và của là ang ng mga
"""
_ENGLISH_WORDS = frozenset(_ENGLISH.split())
_FOREIGN_WORDS = frozenset(_FOREIGN.encode().split())

_OTHER_SCRIPT = re.compile(r"[\u0370-\u1dff\u3040-\ud7ff\ufffd]")
_WORDS_FOR_NGRAMS = 8


def judge_sentence(sentence: str, words: list[bytes]) -> bool | None:
    """Whether a sentence is English, or None if it does not show, and its page must decide."""
    english = len(_ENGLISH_WORDS.intersection(words))
    foreign = len(_FOREIGN_WORDS.intersection(words))
    if foreign > max(english, 1):
        return False
    if not sentence.isascii() and _is_in_another_script(sentence):
        return False
    if english >= 2 and english > 2 * foreign and (english >= 5 or 5 * english >= len(words)):
        return True
    if not english and len(words) >= _WORDS_FOR_NGRAMS and not b"".join(words).isascii():
        return None if detect_fast(sentence)[0] == "en" else False
    return None


def is_foreign(sample: str) -> bool:
    """Whether a sample of a page's text shows that the page is not English."""
    words = words_of(sample)
    if 8 * sum(word in _ENGLISH_WORDS for word in words) >= len(words):
        return False
    if _is_in_another_script(sample):
        return True
    # Menus and listings have few function words in any language, and the n-gram model guesses wildly on them.
    foreign = sum(word in _FOREIGN_WORDS for word in words)
    accented = sum(not word.isascii() for word in words)
    return 12 * (foreign + accented) >= len(words) and detect_fast(" ".join(sample.split()))[0] != "en"


def _is_in_another_script(text: str) -> bool:
    return 5 * len(_OTHER_SCRIPT.findall(text)) > len(text)

"""Building a sound's name out of a parse: as many words as say what is heard, and no more."""

import re
from dataclasses import dataclass, replace

from soundkb_spark.concepts.lexicon import Lexicon
from soundkb_spark.syntax.parse import Parse
from soundkb_spark.words import can_be_adjective, gerund, verb_lemma

MAX_MODIFIERS = 2
VOCAL = ("voice", "voices", "laughter", "song", "songs", "music", "murmur", "murmurs")
# By shape: Noun, Gerund, adJective, Of, and the poSsessive. P1 to P6 are the paper's.
PATTERNS = {
    "GN": "P1",
    "G": "P2",
    "NG": "P3",
    "N": "P4",
    "NN": "P5",
    "JN": "P6",
    ".*O.*": "P7",
    ".*S.*": "P8",
    ".*": "P9",
}


@dataclass(frozen=True)
class Phrase:
    name: str
    shape: str
    tokens: tuple[int, ...]
    # In "the roar of the surf" and "dogs barking": the token that names the sound, and the one that names its maker.
    action: int | None = None
    maker: int | None = None

    def __add__(self, other: "Phrase") -> "Phrase":
        return Phrase(f"{self.name} {other.name}", self.shape + other.shape, self.tokens + other.tokens)

    def made(self, action: int, maker: int) -> "Phrase":
        return replace(self, action=action, maker=maker)

    @property
    def pattern(self) -> str:
        return next(name for shape, name in PATTERNS.items() if re.fullmatch(shape, self.shape))


class Phrases:
    """The phrases of one sentence. Each method gives None where there is no well-formed one."""

    def __init__(self, parse: Parse, lexicon: Lexicon) -> None:
        self.parse, self.lexicon = parse, lexicon
        self.words, self.tags = parse.words, parse.tags

    def noun(self, token: int, bare: bool = False) -> Phrase | None:
        """As in "church bells", "horses' hoofs", "running water". With `bare`, "heavy footsteps" is "footsteps"."""
        if not self.is_common(token) or self._is_hyphen(token + 1):
            return None
        phrase = self._word(token, "G" if self._is_verbal(token) else "N")
        is_vocal = self.words[token] in self.lexicon.cries or self.words[token] in VOCAL
        manner = None
        for modifier in self._modifiers(token):
            word = self.words[modifier]
            if word in self.lexicon.manners:
                manner = manner or self._word(modifier, "J")
            elif shape := self._modifier_shape(modifier):
                if shape == "G" and is_vocal and word not in self.lexicon.sound_verbs:
                    continue  # a mood: "despairing cries"
                phrase = self._word(modifier, shape) + phrase
                if shape == "G":
                    phrase = phrase.made(modifier, token)
                elif phrase.shape == "NG":
                    phrase = phrase.made(token, modifier)
                if shape != "N" or len(phrase.tokens) > MAX_MODIFIERS:
                    break
            elif self.tags[modifier].startswith("NN") or self._is_hyphen(modifier + 1):
                break
        if len(phrase.tokens) > 1:
            return phrase
        return self._owned(phrase, token) or (manner + phrase if manner and not bare else phrase)

    def clause(self, subject: int | None, verb: int) -> Phrase | None:
        """As in "dogs barking", "door being slammed", "men chopping wood"; without a common subject, "barking"."""
        action = self._action(verb)
        actor = None if subject is None else self.noun(subject, bare=True)
        if not action or subject is None or not actor:
            return action and (None if action.name.startswith("being") else action)
        is_idle = self.lexicon.is_sound(self.words[subject]) and self.words[verb] not in self.lexicon.doings
        if is_idle or actor.action is not None:  # "howling wind blowing"
            return actor
        return (actor + action).made(verb, subject)

    def sound_of(self, sound: int, source: int) -> Phrase | None:
        """As in "roar of the surf". A mood, a person or a name is no source."""
        word = self.words[source]
        article = next((self.words[child] for child in self.parse.children(source, "det", "nmod:poss")), "")
        is_mass = not article and self.tags[source] != "NNS" and not self.lexicon.is_sound(word)
        if self.lexicon.is_mood(word) or (is_mass and self.words[sound] in self.lexicon.cries):
            return None
        if not (maker := self.noun(source, bare=True)) or not self.is_common(sound):
            return None
        if "G" in maker.shape[:-1] or "S" in maker.shape:  # one action is enough: "roar of rushing water"
            maker = self._word(source, "N")
        link = "of"
        if article and self.tags[source] != "NNS":
            link += " the" if article not in ("a", "an") else " an" if maker.name[0] in "aeiou" else " a"
        return (self._word(sound, "N") + Phrase(link, "O", ()) + maker).made(sound, source)

    def is_common(self, token: int) -> bool:
        """Whether a token is a common noun or a gerund, and names something."""
        # Names are seldom plural, so a capital that opens the sentence is only that: "Bells rang".
        is_noun = self.tags[token] in ("NN", "NNS", "VBG") or (token == 0 and self.tags[token] == "NNPS")
        return is_noun and self._is_plain_word(token) and self.words[token] not in self.lexicon.nameless

    def _is_plain_word(self, token: int) -> bool:
        text = self.parse.tokens[token]
        opens = token == 0 or self.tags[token - 1] == "``"
        is_acronym = text.isupper() and len(text) < 5 and not self.parse.tokens[token - 1].isupper()
        return text.isalpha() and len(text) > 1 and (text.islower() or opens or is_acronym)

    def _is_verbal(self, token: int) -> bool:
        word = self.words[token]
        is_participle = self.tags[token] == "VBG" or verb_lemma(word) != word or word in self.lexicon.sound_verbs
        return word.endswith("ing") and len(word) > 5 and is_participle and word not in self.lexicon.things

    def _is_hyphen(self, token: int) -> bool:
        return 0 < token < len(self.words) - 1 and self.words[token] == "-"

    def _word(self, token: int, shape: str) -> Phrase:
        return Phrase(self.words[token], shape, (token,))

    def _modifiers(self, token: int) -> list[int]:
        """The nearest first. A modifier of a compound is one too: "front door bell"."""
        found = []
        for child in reversed(self.parse.children(token, "amod", "compound")):
            if child < token:
                found += [child, *(self._modifiers(child) if self.tags[child] in ("NN", "NNS") else ())]
        return found

    def _modifier_shape(self, token: int) -> str | None:
        word, tag = self.words[token], self.tags[token]
        if not self._is_plain_word(token) or word in self.lexicon.nameless or self.lexicon.is_mood(word):
            return None
        if self._is_verbal(token):
            return None if word in self.lexicon.empty_verbs or self._is_hyphen(token - 1) else "G"
        if word in self.lexicon.things or (
            tag in ("NN", "NNS") and (self.parse.labels[token] == "compound" or not can_be_adjective(word))
        ):
            return "N"
        return "J" if word in self.lexicon.kinds and not self._is_hyphen(token - 1) else None

    def _owned(self, phrase: Phrase, token: int) -> Phrase | None:
        for owner in self.parse.children(token, "nmod:poss"):
            if self.is_common(owner):
                word = self.words[owner]
                name = word + ("'" if re.search("[^su]s$", word) else "'s")
                return (Phrase(name, "NS", (owner,)) + phrase).made(token, owner)
        return None

    def _action(self, verb: int) -> Phrase | None:
        word, parse = self.words[verb], self.parse
        if not self._is_plain_word(verb) or parse.children(verb, "ccomp", "xcomp", "iobj"):
            return None
        if self.words[verb - 1] == "being":
            return None if word in self.lexicon.empty_verbs else Phrase(f"being {word}", "XX", (verb,))
        if not (name := gerund(word)):
            return None
        action = Phrase(name, "G", (verb,))
        if word in self.lexicon.sound_verbs:
            return action
        particles = [self._word(particle, "X") for particle in parse.children(verb, "compound:prt")]
        if word in self.lexicon.empty_verbs:
            return action + particles[0] if particles and (name, particles[0].name) == ("going", "off") else None
        if parse.heads[verb] == verb + 2 and self.is_common(verb + 1):  # the object, parsed as the head
            return action + self._word(verb + 1, "N")
        for target in parse.children(verb, "obj"):
            thing = self.noun(target, bare=True)
            return thing and action + thing
        return action

"""The default recipe: follow each trigger through the parse to the phrases that it announces."""

from collections.abc import Iterator

from soundkb_spark.concepts.lexicon import Lexicon
from soundkb_spark.concepts.patterns import Candidate
from soundkb_spark.concepts.phrases import Phrase, Phrases
from soundkb_spark.syntax.parse import Parse, Span
from soundkb_spark.words import singular, verb_lemma

MAX_SPAN = 12
MAX_WORDS = 5
QUOTES = ("``", "''")


def follow_triggers(parse: Parse, lexicon: Lexicon) -> Iterator[Candidate]:
    """Surer triggers go first, and a word is in one mention only, unless it is shared: "clatter of cups and plates"."""
    triggers = [(token, word) for token, word in enumerate(parse.words) if word in lexicon.triggers]
    sentence = _Sentence(parse, lexicon)
    taken: set[int] = set()
    for kind in (sentence.after_general, sentence.after_perception, sentence.at_noun, sentence.at_verb):
        for token, word in triggers:
            found = [phrase for phrase in kind(token) if phrase and taken.isdisjoint(phrase.tokens)]
            for phrase in dict.fromkeys(found):
                span = Span(min(phrase.tokens), max(phrase.tokens) + 1)
                if span.end - span.start <= MAX_SPAN and len(phrase.tokens) <= MAX_WORDS:
                    taken.update(phrase.tokens)
                    tags = " ".join(parse.tags[part] for part in phrase.tokens)
                    trigger = verb_lemma(word) if parse.tags[token].startswith("VB") else singular(word)
                    trigger += " of" * bool(sentence.objects_of(token))
                    yield Candidate(span, phrase.name, tags, phrase.pattern, trigger, phrase.action, phrase.maker)


class _Sentence(Phrases):
    def after_general(self, token: int) -> Iterator[Phrase | None]:
        """As in "the sound of oars", "a grinding noise", "a bugle sounded"."""
        if self.words[token] not in self.lexicon.general:
            return
        children = self.parse.children
        if self.tags[token].startswith("VB"):
            if not children(token, "xcomp", "ccomp", "obj", "advcl") and self.words[token + 1 :][:1] != ["like"]:
                yield from (phrase for subject in children(token, "nsubj") for phrase in self._heard(subject))
            return
        for source in self.objects_of(token):
            yield from self._heard(source)
        for modifier in children(token, "amod", "compound"):
            if self.words[modifier] in self.lexicon.sound_nouns or self.tags[modifier] == "NN":
                yield self.noun(modifier)

    def after_perception(self, token: int) -> Iterator[Phrase | None]:
        """As in "heard a dog barking", "heard the door open", "footsteps were heard", "listened to the rain"."""
        if self.words[token] not in self.lexicon.perception or not self.tags[token].startswith("VB"):
            return
        children = self.parse.children
        verbs = [verb for verb in children(token, "xcomp", "ccomp") if self._is_bare_verb(verb)]
        things = children(token, "obj", "nsubj:pass")
        things += [thing for thing in children(token, "obl") if self._preposition(thing) == "to"] * (not things)
        for verb in verbs:
            subject = next(iter(children(verb, "nsubj") or things), None)
            if subject is None or self.is_common(subject) or self.words[verb] in self.lexicon.sound_verbs:
                yield self.clause(subject, verb)
        for thing in things:
            for conjunct in self._conjuncts(thing):
                if self._is_mistagged_verb(conjunct):
                    yield self.clause(conjunct - 1, conjunct)
                elif not verbs or self.lexicon.is_sound(self.words[conjunct]):
                    yield from self._heard(conjunct)

    def at_noun(self, token: int) -> Iterator[Phrase | None]:
        """As in "the roar of the surf", "a scream", "church bells"."""
        word = self.words[token]
        is_noun = self.tags[token].startswith("NN") or bool(self.parse.children(token, "det"))
        if is_noun and self.lexicon.is_sound(word) and self.parse.labels[token] not in ("compound", "amod"):
            is_vague = word in self.lexicon.vague and not (word.endswith("ing") and len(word) > 5)
            if self.objects_of(token):
                yield from self._sounds_of(token, alone=not is_vague)
            elif not is_vague:
                yield self._with_participle(token) if self._has_sound_participle(token) else self._unless_subject(token)

    def at_verb(self, token: int) -> Iterator[Phrase | None]:
        """As in "the gulls screamed", "barking dogs". Not `"Stop!" cried the boy`, or "the woods rang with song"."""
        parse = self.parse
        if self.words[token] not in self.lexicon.sound_verbs:
            return
        head, label = parse.heads[token] - 1, parse.labels[token]
        if self._opens_misread_pair(token) or self._opens_misread_pair(token - 3):
            yield self.clause(token - 1, token)
        elif not self._is_verb(token):
            return
        elif label in ("amod", "compound"):
            yield self.noun(head) if self.tags[token] == "VBG" else None
        elif (subject := self._subject(token)) is not None and self.is_common(subject):
            speaks = any(self.tags[child] in QUOTES for child in parse.children(token)) or subject > token
            is_place = self.words[token + 1 : token + 2] == ["with"]
            if (
                not speaks
                and not is_place
                and not (parse.children(token, "obj") and self.words[token] in self.lexicon.vague)
            ):
                yield self.clause(subject, token)

    def objects_of(self, token: int) -> list[int]:
        """What follows "`token` of", with its conjuncts, and past a group: "a flock of geese"."""
        if (
            self.words[token + 1 : token + 2] != ["of"]
            or (first := self.parse.head(token + 1)) is None
            or first <= token
        ):
            return []
        if self.parse.labels[first] == "nmod:poss" and self.parse.heads[first] > first:
            first = self.parse.heads[first] - 1
        first = next((noun for noun in self.parse.children(token, "nmod") if token < noun < first), first)
        found = []
        for item in self._conjuncts(first):
            inner = self.objects_of(item) if self.words[item] in self.lexicon.groups else []
            found += inner or [item]
        return found

    def _heard(self, token: int) -> Iterator[Phrase | None]:
        word = self.words[token]
        if word in self.lexicon.general:
            return
        if sources := self.objects_of(token):
            if word in self.lexicon.groups:
                yield from (phrase for source in sources for phrase in self._heard(source))
            else:
                yield from self._sounds_of(token, alone=self.lexicon.is_sound(word))
        elif self.tags[token].startswith("VB") and self.parse.children(token, "nsubj", "nsubj:pass", "obj"):
            yield self.clause(next(iter(self.parse.children(token, "nsubj", "nsubj:pass")), None), token)
        else:
            yield self._with_participle(token)

    def _sounds_of(self, token: int, alone: bool) -> list[Phrase | None]:
        phrases = [self.sound_of(token, source) for source in self.objects_of(token)]
        return phrases if any(phrases) or not alone else [self.noun(token)]

    def _with_participle(self, token: int) -> Phrase | None:
        verb = self._participle(token)
        if verb is None:
            return self.noun(token)
        if not self.is_common(token):
            return self.clause(None, verb) if self.words[verb] in self.lexicon.sound_verbs else None
        return self.clause(token, verb) or self.noun(token)

    def _participle(self, token: int) -> int | None:
        """The parser often hangs a participle on the wrong noun, so the next word counts wherever it hangs."""
        following = self.tags[token + 1 : token + 3]
        if following == ["VBG", "VBN"]:
            return token + 2
        if following[:1] == ["VBG"]:
            return token + 1
        near = (verb for verb in self.parse.children(token, "acl") if 0 < verb - token <= 2)
        return next((verb for verb in near if self._is_bare_verb(verb) and self.tags[verb - 1] == "RB"), None)

    def _has_sound_participle(self, token: int) -> bool:
        return (verb := self._participle(token)) is not None and self.words[verb] in self.lexicon.sound_verbs

    def _unless_subject(self, token: int) -> Phrase | None:
        """As in "the bells rang" is left for its verb; "a shout rang out" is not."""
        verb = self.parse.heads[token] - 1
        if self.parse.labels[token] == "nsubj" and self.words[token] in self.lexicon.plain:
            is_maker = singular(self.words[token]) in ("bell", "siren")
            if is_maker and any(self.at_verb(verb)):
                return None
        return self.noun(token)

    def _subject(self, verb: int) -> int | None:
        head, label = self.parse.heads[verb] - 1, self.parse.labels[verb]
        if label == "acl:relcl" and any(self.tags[own] in ("WDT", "WP") for own in self.parse.children(verb, "nsubj")):
            return head
        if own := self.parse.children(verb, "nsubj"):
            return own[0]
        if label == "acl" and self.tags[verb] == "VBG" and self._is_bare_verb(verb):
            return head
        return next(iter(self.parse.children(head, "nsubj")), None) if label == "conj" else None

    def _opens_misread_pair(self, first: int) -> bool:
        """In "glasses clinked and music thumped" the parser often sees one clause, and the glasses thump."""
        if first < 1 or self.words[first + 1 : first + 2] != ["and"] or first + 3 >= len(self.words):
            return False
        return not self.parse.children(first, "nsubj") and all(
            self.words[verb] in self.lexicon.sound_verbs
            and self.words[verb].endswith("ed")
            and self.is_common(verb - 1)
            for verb in (first, first + 3)
        )

    def _is_verb(self, token: int) -> bool:
        """The tagger takes a rare verb for an adjective or a name, but the parser still finds its subject."""
        labels = {self.parse.labels[child] for child in self.parse.children(token)}
        return self.tags[token].startswith("VB") or ("nsubj" in labels and labels.isdisjoint(("cop", "det", "case")))

    def _is_mistagged_verb(self, token: int) -> bool:
        word, before = self.words[token], self.tags[token - 1]
        is_verb = word in self.lexicon.happenings or (before == "NNS" and word in self.lexicon.sound_verbs)
        return is_verb and before in ("NN", "NNS") and not self.objects_of(token)

    def _is_bare_verb(self, token: int) -> bool:
        """Not "heard that it rained", or "heard it was raining"."""
        return self.tags[token] in ("VB", "VBG", "VBP", "VBN") and not self.parse.children(token, "mark", "aux", "cop")

    def _preposition(self, token: int) -> str:
        return " ".join(self.words[case] for case in self.parse.children(token, "case"))

    def _conjuncts(self, first: int) -> list[int]:
        """Only the close and simple ones: in "the sound of oars, and the smell of tar" the parser often errs."""
        found = [first]
        for item in self.parse.children(first, "conj"):
            parts = [self.parse.labels[child] for child in self.parse.children(item)]
            opens_anew = {"det", "nmod:poss"}.intersection(parts) and {"punct", "nmod"}.intersection(parts)
            if item - found[-1] > 5 or opens_anew or {"nsubj", "cop"}.intersection(parts) or self.objects_of(item):
                break
            found.append(item)
        return found

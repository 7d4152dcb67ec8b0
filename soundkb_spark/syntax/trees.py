"""From each word's likeliest heads to one tree."""

from collections.abc import Iterable, Sequence

# A head (from 1; 0 is the root) and the label of the edge to it.
Arc = tuple[int, str]


def make_tree(choices: Sequence[Iterable[Arc]], order: Iterable[int]) -> tuple[list[int], list[str]]:
    """Heads and labels. In `order`, each word takes its first choice that makes no cycle and no second root."""
    size = len(choices)
    heads, labels = [0] * size, ["dep"] * size
    root = 0
    for word in order:
        for head, label in choices[word]:
            if head == 0 and not root:
                root = word + 1
                break
            if 0 < head <= size and _top(heads, head) != word + 1:
                heads[word], labels[word] = head, "dep" if label == "root" else label
                break
    loose = [word for word in range(size) if not heads[word]]
    root = root or (loose[0] + 1 if loose else 0)
    for word in loose:
        heads[word], labels[word] = (0, "root") if word + 1 == root else (root, "parataxis")
    return heads, labels


def _top(heads: list[int], word: int) -> int:
    while heads[word - 1]:
        word = heads[word - 1]
    return word

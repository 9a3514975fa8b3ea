"""Names every group of a tree, a family of siblings at a time."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, count, islice, product
from typing import NamedTuple

import numpy as np

from vitrine.modeling.corpus import Corpus, Progress, TextEncoder, no_progress
from vitrine.modeling.labels import glossary, wording
from vitrine.modeling.labels.choosing import Candidate, Group, Sample, Search, bits_of
from vitrine.modeling.labels.profiles import Profiler
from vitrine.modeling.labels.traits import WORKS, Phrase, Trait
from vitrine.modeling.language.sensitive import NeverInferred, default_never_inferred

# A group is judged on a sample of its works, so that naming it costs the same whatever its size.
# A level of the tree shares a budget, within these bounds for each group.
LEVEL_SAMPLE, LEAST_SAMPLE, MOST_SAMPLE = 60_000, 32, 240
CANDIDATES = 5
WITNESSES = 8
# How much merit a group gives up for a name of its own before it is called "Other helmets".
MOST_SACRIFICE = 0.4


class Label(NamedTuple):
    """`witnesses` has, for each phrase of the text, the ids of some works that it is true of."""

    text: str
    witnesses: list[list[int]]


class _Option(NamedTuple):
    label: Label
    merit: float
    phrases: tuple[Phrase, ...]
    idle: bool

    @property
    def meaning(self) -> frozenset:
        """The same for "Heads and busts" as for "Busts and heads"."""
        return frozenset(self.phrases)


def label_groups(
    corpus: Corpus,
    parents: Sequence[int] | np.ndarray,
    members: Sequence[Sequence[int] | np.ndarray],
    *,
    excluded: Collection[str] = (),
    uninformative: Collection[str] = (),
    encode_text: TextEncoder | None = None,
    progress: Progress = no_progress,
) -> list[list[Label]]:
    """For each node, its labels, the best first. No two siblings share one, and no node has its parent's best.

    `members` has each node's rows of the corpus. Parents come before their children. `excluded` words are never used,
    nor are the `uninformative` terms, given by their keys.
    """
    banned, sensitive = NeverInferred(excluded), default_never_inferred()

    def unfit(text: str) -> bool:
        return banned.matches(text) or sensitive.matches(text)

    @lru_cache(maxsize=100_000)
    def fits(trait: Trait) -> bool:
        # An attached word is judged in its phrase: "Japanese" alone is a people, but "Japanese prints" are not.
        text = trait.alone or f"{trait.attached} {WORKS.alone}"
        return text.isprintable() and text == text.strip() and not unfit(text)

    samples = _samples(len(corpus), parents, members)
    wanted = sorted(set().union(*samples))
    profiler, profiles = Profiler(corpus, uninformative, encode_text), {}
    for done, row in enumerate(wanted):
        if done % 1000 == 0:
            progress("Reading the groups", done, len(wanted))
        profiles[row] = profiler(corpus[row])

    collection = Sample([profiles[row] for row in samples[0]])
    families = defaultdict(list)
    for node in sorted(range(len(parents)), key=lambda node: -len(members[node])):
        families[int(parents[node])].append(node)
    child_of = np.zeros(len(corpus), np.intp)

    def group(node: int, start: int) -> Group:
        rows, children = samples[node], families.get(node, [])
        for child in children:
            child_of[np.asarray(members[child], np.intp)] = child
        parts = [bits_of(child_of[rows] == child) << start for child in children]
        return Group((1 << len(rows)) - 1 << start, parts, [profiles[row].year for row in rows])

    labels: list[list[Label]] = [[] for _ in parents]
    above: dict[int, frozenset] = {-1: frozenset()}
    for done, (parent, nodes) in enumerate(sorted(families.items())):
        progress("Naming the groups", done, len(families))
        family = Sample([profiles[row] for node in nodes for row in samples[node]])
        starts = [0, *accumulate(len(samples[node]) for node in nodes)]
        groups = list(map(group, nodes, starts))
        options = []
        for one in groups:
            siblings = [each.own for each in groups if each is not one]
            options.append(
                _options(Search(family, one, siblings, collection, fits), family.ids, unfit) if one.own else []
            )
        for node, chosen in zip(nodes, _assigned(options, above[parent]), strict=True):
            labels[node] = [option.label for option in chosen]
            # The root's own label is not shown, so its children may have it.
            above[node] = above[parent] | (_implied(chosen[0]) if chosen and parent >= 0 else set())
    return labels


def _samples(
    size: int, parents: Sequence[int] | np.ndarray, members: Sequence[Sequence[int] | np.ndarray]
) -> list[list[int]]:
    """Each node's first rows in one shuffled order, so that a parent's sample is mostly its children's works again."""
    turn = np.random.default_rng(0).permutation(size)
    depths: list[int] = []
    for parent in parents:
        depths.append(depths[parent] + 1 if parent >= 0 else 0)
    most = np.clip(LEVEL_SAMPLE // np.bincount(depths), LEAST_SAMPLE, MOST_SAMPLE)
    arrays = (np.asarray(rows, np.intp) for rows in members)
    return [rows[np.argsort(turn[rows])[: most[depth]]].tolist() for rows, depth in zip(arrays, depths, strict=True)]


def _implied(option: _Option) -> set[object]:
    """A label's meaning and all that goes without saying below it: under "Chinese scrolls", also "Paintings"."""
    implied: set[object] = {option.meaning, option.label.text}
    for phrase in option.phrases:
        head = wording.head_of(phrase)
        choices = (glossary.broader(trait) or [trait] if trait == head else [trait, None] for trait in phrase)
        for wider in (tuple(filter(None, traits)) for traits in product(*choices)):
            # Below a list, a child may be named for one of its parts.
            if wording.head_of(wider) and (len(option.phrases) == 1 or head not in wider):
                implied.update((frozenset({wider}), wording.worded([wider])))
    return implied


def _options(search: Search, ids: list[int], unfit: Callable[[str], bool]) -> list[_Option]:
    def option(candidate: Candidate) -> _Option:
        witnesses = [
            [ids[bit] for bit in islice(_bits(search.holders(phrase)), WITNESSES)] for phrase in candidate.phrases
        ]
        text = (wording.hedged if search.is_partial(candidate) else wording.worded)(candidate.phrases)
        return _Option(Label(text, witnesses), candidate.merit, candidate.phrases, search.is_idle(candidate))

    fit = (each for each in map(option, search.candidates()) if not unfit(each.label.text))
    return list(islice(fit, 3 * CANDIDATES))


def _bits(works: int) -> Iterator[int]:
    while works:
        lowest = works & -works
        yield lowest.bit_length() - 1
        works ^= lowest


def _assigned(options: list[list[_Option]], above: frozenset) -> list[list[_Option]]:
    """Gives each label to the sibling that it suits best, and to none if an ancestor has it. Largest sibling first."""
    taken: set[object] = set(above)
    chosen: list[list[_Option]] = [[] for _ in options]

    def take(group: int, option: _Option) -> None:
        taken.update((option.meaning, option.label.text))
        chosen[group].append(option)

    def is_free(option: _Option) -> bool:
        return option.meaning not in taken and option.label.text not in taken

    pairs = ((group, option) for group, own in enumerate(options) for option in own)
    ranked = sorted(pairs, key=lambda pair: -pair[1].merit)
    for group, option in ranked:
        good = option.merit >= options[group][0].merit - MOST_SACRIFICE and not option.idle
        if good and not chosen[group] and is_free(option):
            take(group, option)
    for group, own in enumerate(options):
        if own and not chosen[group]:
            take(group, next(option for option in _variations(own[0], group == 0) if option.label.text not in taken))
    for group, option in ranked:
        if len(chosen[group]) < CANDIDATES and is_free(option):
            take(group, option)
    return chosen


def _variations(option: _Option, read_first: bool) -> Iterator[_Option]:
    """For a group that nothing tells from its siblings or its parent."""
    text, witnesses = option.label
    inner = wording.worded(option.phrases, capital=False)[:1] + text[1:]
    for number in count(1):
        variation = {1: f"{'Assorted' if read_first else 'Other'} {inner}", 2: f"More {inner}"}.get(
            number, f"{text}, part {number}"
        )
        yield option._replace(label=Label(variation, witnesses))

"""Texts of kinds that no corpus here has, most of them made from those that one has."""

import random
import zlib
from itertools import accumulate

EMOJI = ["😀", "😂😂", "👍🏽", "❤\ufe0f", "🙏🏿", "👩\u200d💻", "🇮🇳", "💔", "☺\ufe0f"]
ACCENTS = str.maketrans({"a": "ä", "o": "ö", "u": "ü", "s": "ß", "e": "é"})
CONSONANTS = "กขคงจชดตทนบปผพฟมยรลวสหอ"
VOWELS = [
    "า",
    "ะ",
    "ำ",
    "\u0e34",
    "\u0e35",
    "\u0e38",
    "\u0e39",
    "\u0e31น",
    "\u0e48า",
    "\u0e35\u0e49",
    "",
]


def with_emoji(texts):
    """An emoji on each text, skin tones and hearts among them."""
    chance = random.Random(0)
    return [f"{text} {chance.choice(EMOJI)}" for text in texts]


def german_like(texts):
    """Accents on one word in five, capitals on one in three, and curly quotes round the text."""

    def respelled(word):
        number = zlib.crc32(word.encode())
        word = word if number % 5 else word.translate(ACCENTS)
        return (word if number % 3 else word.capitalize()).replace("'", "’")

    return [f"„{' '.join(map(respelled, text.split()))}“" for text in texts]


def thai_like(texts):
    """Each Chinese character becomes a Thai syllable, with its vowel and tone marks."""

    def syllable(character):
        if not "一" <= character <= "鿿":
            return character if character.isascii() else " "
        number = zlib.crc32(character.encode())
        return CONSONANTS[number % len(CONSONANTS)] + VOWELS[number // 100 % len(VOWELS)]

    return ["".join(map(syllable, text)) for text in texts]


def tagged(count=12_000, tags=700):
    """Short texts, each with a few tags. The n-th commonest tag is used 1/n as often as the first.

    A tag has a few words of its own, which its texts often use. The other words are anyone's.
    """
    chance = random.Random(0)
    words = [f"w{n}" for n in range(8000)]
    often = list(accumulate(1 / n for n in range(1, len(words) + 1)))
    words_of = [chance.sample(words[50:], 6) for _ in range(tags)]
    texts, tag_lists = [], []
    for position in range(count):
        own = chance.choices(range(tags), cum_weights=often[:tags], k=chance.randint(1, 4))
        own += [position] if position < tags else []  # So that every tag is used.
        text = [chance.choice(words_of[tag]) for tag in own * 2 if chance.random() < 0.5]
        text += chance.choices(words, cum_weights=often, k=chance.randint(5, 11))
        chance.shuffle(text)
        texts.append(" ".join(text))
        tag_lists.append(sorted({f"tag {tag}" for tag in own}))
    return texts, tag_lists


def _word(chance):
    return "".join(chance.choice("bcdfglmnprst") + chance.choice("aeiou") for _ in range(3))


def payments(size, seed, shops, stray=0.0, skew=0.0, labels=6):
    """Bank rows, each with its own reference number. Every seed has the same shops.

    A `stray` share of the rows has a random label. With `skew`, a few shops have most of the rows.
    """
    names = random.Random(0)
    known = [(f"{_word(names)} {_word(names)}".upper(), f"c{n % labels}") for n in range(shops)]
    chance, rows = random.Random(seed), []
    for shop, label in chance.choices(known, [n**-skew for n in range(1, shops + 1)], k=size):
        if chance.random() < stray:
            label = f"c{chance.randrange(labels)}"
        rows.append((f"CARD PAYMENT TO {shop} REF {chance.randrange(10**6)}", label))
    return tuple(map(list, zip(*rows)))


def addresses(size, seed):
    """Addresses on six hosts, in three classes. One in five has a random label."""
    names, chance, rows = random.Random(0), random.Random(seed), []
    hosts = [(_word(names), f"c{n % 3}") for n in range(6)]
    for host, label in chance.choices(hosts, k=size):
        if chance.random() < 0.2:
            label = f"c{chance.randrange(3)}"
        rows.append((f"https://www.{host}.example/item/{chance.randrange(10**5)}", label))
    return tuple(map(list, zip(*rows)))


def near_copies(texts, labels, times):
    """Each text several times, with a ticket number before it."""
    chance = random.Random(0)
    rows = [
        (f"#{chance.randrange(10**4)} {t}", c) for t, c in zip(texts, labels) for _ in range(times)
    ]
    return tuple(map(list, zip(*rows)))


def split_classes(texts, labels, classes):
    """Make more classes, by splitting some into their texts of even and of odd length."""
    names = sorted(set(labels))
    split = set(names[: classes - len(names)])
    return [f"{c} {len(text) % 2}" if c in split else c for text, c in zip(texts, labels)]

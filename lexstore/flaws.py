"""The flaws that `candidates.flaws` names, in plain words."""

FLAWS = {
    "no kind": "the head does not say what kind of thing it is",
    "no trait": "nothing sets it apart from others of its kind",
    "two kinds": "both parts only say what kind of thing it is",
    "synonym": "one part already means this",
    "two synonyms": "both parts already mean this",
    "example": "one part is an example of it",
    "two examples": "both parts are examples of it",
    "sibling": "one part is a different thing of the same kind",
    "two siblings": "both parts are different things of the same kind",
    "alike parts": "the parts mean nearly the same",
    "opposite": "one part suggests its opposite",
    "rare parts": "the parts are rarer words than the idea",
    "never together": "no definition or phrase has both parts",
    "name or form": "one of the words is a name",
    "other sense": "one part belongs to another sense of the word",
    "stand in": "a part is only near the word that the precedent has",
    "no precedent": "no language is known to say it so",
    "usually a root": "most languages have a root for it",
}


def flaws_in_words(names: str) -> str:
    return "; ".join(FLAWS.get(name, name) for name in names.split(", "))

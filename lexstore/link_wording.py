"""The links that `candidates.left_link` and `right_link` hold, in plain words."""

import re

RELATIONS = {
    "IsA": "is a kind of",
    "InstanceOf": "is an example of",
    "MannerOf": "is a way to",
    "DefinedAs": "is defined as",
    "Synonym": "means the same as",
    "Antonym": "is the opposite of",
    "DistinctFrom": "is not",
    "SimilarTo": "is like",
    "RelatedTo": "has to do with",
    "DerivedFrom": "comes from",
    "FormOf": "is a form of",
    "HasProperty": "is",
    "HasA": "has",
    "PartOf": "is part of",
    "MadeOf": "is made of",
    "UsedFor": "is used for",
    "CapableOf": "can",
    "ReceivesAction": "undergoes",
    "AtLocation": "is found at",
    "LocatedNear": "is found near",
    "CreatedBy": "is made by",
    "SymbolOf": "stands for",
    "Causes": "causes",
    "CausesDesire": "makes one want",
    "Desires": "wants",
    "MotivatedByGoal": "is done for",
    "HasPrerequisite": "needs",
    "HasSubevent": "involves",
    "HasFirstSubevent": "starts with",
    "HasLastSubevent": "ends with",
    "Entails": "involves",
    "HasContext": "is a term of",
}
EDGE = re.compile(rf"^([^:]+?) ({'|'.join(RELATIONS)}) ")
"""A link with a colon after its first word is a definition, which is in plain words already."""


def link_in_words(link: str) -> str:
    """`ice is cold` for `ice HasProperty cold`. A relation of the user's own keeps its name."""
    return EDGE.sub(lambda found: f"{found[1]} {RELATIONS[found[2]]} ", link)

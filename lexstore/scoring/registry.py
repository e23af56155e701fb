"""The scorers by name."""

from typing import Literal

ScorerName = Literal["guess", "wordgen", "cam", "caoss"]
SCORERS: dict[str, str] = {
    "guess": "lexstore.scoring.guess:Guess",
    "wordgen": "lexstore.scoring.wordgen:Wordgen",
    "cam": "lexstore.scoring.composed:CamScorer",
    "caoss": "lexstore.scoring.composed:CaossScorer",
}
"""Each scorer's class, which is imported when it is first used."""

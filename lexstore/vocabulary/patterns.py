"""Runs the user's regular expressions within a limit of time, so that none can hang a search."""

import math
import re
from collections.abc import Mapping, Sequence
from time import thread_time
from timeit import timeit

import regex

from lexstore.errors import LexstoreError

MOST_REPEATS = 1_000
SPARE_SECONDS = 1.0
SECONDS_FOR_EACH_MATCH = 3e-5
"""On average. An ordinary pattern takes less than a tenth of this."""

ESCAPE_SET_OR_LETTER = re.compile(r"\\.|\(\?P[<=]\w+|\[\^?\]?(?:\\.|[^\]\\])*\]|.", re.DOTALL)


class ForbiddenPatterns:
    def __init__(self, patterns: Sequence[str], classes: Mapping[str, Sequence[str]], origin: object) -> None:
        self.origin = origin
        self.compiled = {pattern: self._compile(pattern, classes) for pattern in patterns}
        self.seconds_left = SPARE_SECONDS

    def first_match(self, word: str, allowed: Sequence[str] = ()) -> str | None:
        """The first pattern that `word` matches, other than those that one of the `allowed` texts matches too."""
        allowance = SECONDS_FOR_EACH_MATCH * (len(self.compiled) + 2)
        self.seconds_left = min(self.seconds_left + allowance, SPARE_SECONDS)
        start = thread_time()
        found = next((pattern for pattern in self.compiled if self._matches(pattern, word, allowed)), None)
        self.seconds_left -= thread_time() - start
        if self.seconds_left < 0:
            raise self._too_slow(max(self.compiled, key=lambda pattern: self._seconds(pattern, word)))
        return found

    def _matches(self, pattern: str, word: str, allowed: Sequence[str]) -> bool:
        search = self.compiled[pattern].search
        try:
            found = search(word, timeout=SPARE_SECONDS)
            return bool(found) and not any(search(text, timeout=SPARE_SECONDS) for text in allowed)
        except TimeoutError:
            raise self._too_slow(pattern) from None

    def _seconds(self, pattern: str, word: str) -> float:
        return timeit(lambda: self._matches(pattern, word, ()), number=1)

    def _too_slow(self, pattern: str) -> LexstoreError:
        return self._refusal(pattern, "takes too long to match. Write it more simply")

    def _compile(self, pattern: str, classes: Mapping[str, Sequence[str]]) -> "regex.Pattern[str]":
        def expand(piece: re.Match[str]) -> str:
            if piece[0] in classes:
                return f"(?:{'|'.join(map(re.escape, sorted(classes[piece[0]], key=len, reverse=True)))})"
            if piece[0].startswith("[") and (named := classes.keys() & set(re.sub(r"\\.", "", piece[0]))):
                raise self._refusal(pattern, f"has the class {min(named)} in square brackets. Write (A|B) for either")
            return piece[0]

        # Counted repeats are unrolled when a pattern is compiled, which no timeout covers.
        counts = (re.sub(r"\D", "", count) for count in re.findall(r"\{([^{},]*)", pattern))
        if math.prod(max(int(count or 1), 1) for count in counts) > MOST_REPEATS:
            raise self._refusal(pattern, f"has repeat counts that multiply to more than {MOST_REPEATS:,}")
        try:
            re.compile(pattern)  # The standard syntax has no recursion, which can exhaust the memory.
            compiled = regex.compile(ESCAPE_SET_OR_LETTER.sub(expand, pattern))
        except (re.error, regex.error, OverflowError, RecursionError) as error:
            raise self._refusal(pattern, f"is not a regular expression: {getattr(error, 'msg', error)}") from None
        return compiled

    def _refusal(self, pattern: str, cause: str) -> LexstoreError:
        return LexstoreError(f"{self.origin}: in forbid, '{pattern}' {cause}.")

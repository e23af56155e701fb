"""Runs the user's regular expressions within a limit of time, so that none can hang a search."""

import math
import re
from collections.abc import Mapping, Sequence
from time import thread_time

import regex

from lexstore.errors import LexstoreError

MOST_REPEATS = 1_000
SPARE_SECONDS = 1.0
SECONDS_FOR_EACH_WORD = 2e-4
"""An ordinary pattern takes a hundredth of this."""

ESCAPE_SET_OR_LETTER = re.compile(r"\\.|\(\?P[<=]\w+|\[\^?\]?(?:\\.|[^\]\\])*\]|.", re.DOTALL)


class ForbiddenPatterns:
    def __init__(self, patterns: Sequence[str], classes: Mapping[str, Sequence[str]], origin: object) -> None:
        self.origin = origin
        self.compiled = {pattern: self._compile(pattern, classes) for pattern in patterns}
        self.seconds_left = SPARE_SECONDS

    def first_match(self, word: str, allowed: Sequence[str] = ()) -> str | None:
        """The first pattern that `word` matches, other than those that one of the `allowed` texts matches too."""
        self.seconds_left = min(self.seconds_left + SECONDS_FOR_EACH_WORD * len(self.compiled), SPARE_SECONDS)
        start, timeout = thread_time(), max(self.seconds_left, SECONDS_FOR_EACH_WORD)
        try:
            for pattern, compiled in self.compiled.items():
                found = compiled.search(word, timeout=timeout)
                if found and not any(compiled.search(text, timeout=timeout) for text in allowed):
                    return pattern
        except TimeoutError:
            raise self._refusal(pattern, f"takes too long to match {word!r}. Write it more simply") from None
        finally:
            self.seconds_left -= thread_time() - start
        return None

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

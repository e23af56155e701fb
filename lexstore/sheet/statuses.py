"""What the user may write in the column `status`."""

from lexstore.vocabulary.idea import COMPOUND, PINNED, SUGGESTED

ROOT, BANNED = "root", "banned"
CHOICES = [SUGGESTED, PINNED, ROOT, COMPOUND, BANNED]
STATUSES = {
    **dict.fromkeys([PINNED, "pin", "keep", "fixed", "locked", "pinned compound"], PINNED),
    **dict.fromkeys([ROOT, "pinned root"], ROOT),
    **dict.fromkeys([BANNED, "ban"], BANNED),
    COMPOUND: COMPOUND,
    SUGGESTED: SUGGESTED,
}

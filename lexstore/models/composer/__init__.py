"""`composer`: a learnt blend of a pair's constituents and of the compounds that share them."""

from lexstore.models.composer.model import Composer

__all__ = ["Composer"]

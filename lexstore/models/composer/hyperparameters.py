"""The hyperparameters. They were chosen on Mandarin and English splits with seeds from 1000 up."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Hyperparameters:
    seed: int = 0
    whitening: float = 0.3
    """Each principal axis is scaled by its variance to the minus of this power."""
    centre_constituents: bool = True
    """Constituents are commoner words than compounds are, so they have a mean of their own."""
    attention_rate: float = 0.02
    gate_rate: float = 0.02
    mapping_rate: float = 0.002
    inverse_temperature: float = 18.0
    """Turns a cosine into a logit."""
    dropout: float = 0.2
    """The share of the linear map's inputs that a training step drops."""
    novel_share: float = 0.3
    """At most this share of the compounds are a step's negative samples, and they are hidden from the families.

    So the model learns to tell new compounds apart. With 0, the negative samples stay in their families.
    """

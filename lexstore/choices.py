"""The values that options take. The help, the schemas and the API's types all follow these."""

from typing import Literal

Starter = Literal["english", "mandarin"]
Fit = Literal["in_sample", "leave_one_out"]
Split = Literal["random", "frequency"]
Breakdown = Literal["length", "pos", "hermit", "family_size"]
Transform = Literal["inverse", "log", "none"]
Head = Literal["left", "right"]
GlossLanguage = Literal["en", "de", "es", "fr", "it", "ja", "nl", "pl", "pt", "ru", "zh"]
Objective = Literal["net", "ratio"]
FigureFormat = Literal["svg", "pdf"]
PhonologyPreset = Literal["island", "woodland", "steppe"]

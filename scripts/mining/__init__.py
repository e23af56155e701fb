"""The steps of mine_precedents.py: dictionaries in, evidence of how languages build their words out."""

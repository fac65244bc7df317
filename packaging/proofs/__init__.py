"""The steps of prove.py. None imports Billow: they see only what a user would."""

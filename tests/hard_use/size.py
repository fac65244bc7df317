"""These tests are small by default. BILLOW_HARD=1 gives their full size, and BILLOW_SEED other dice."""

import os

IS_HARD = os.getenv("BILLOW_HARD") == "1"
SEED = int(os.getenv("BILLOW_SEED") or 1)


def sized(small, full):
    return full if IS_HARD else small

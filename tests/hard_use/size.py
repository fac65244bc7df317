"""These tests are small by default. BILLOW_HARD=1 gives their full size."""

import os

IS_HARD = os.getenv("BILLOW_HARD") == "1"


def sized(small, full):
    return full if IS_HARD else small

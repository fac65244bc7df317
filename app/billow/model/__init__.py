"""Frozen documents, and the arithmetic that gives them meaning. No Qt, no OpenGL."""

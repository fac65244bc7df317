"""Turns simulated particles and a stage into a picture."""

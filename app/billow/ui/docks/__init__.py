"""The smaller panels, and where all panels stand."""

"""The birth schedule (numpy) and the stepper (GPU)."""

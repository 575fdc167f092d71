"""Trains the default detector: `python -m training.learned`."""

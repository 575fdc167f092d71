class Conflict(Exception):
    """A write was based on a state that has changed since. The message is fit to show."""

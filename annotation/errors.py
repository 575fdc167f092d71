from django.db import InterfaceError, OperationalError

OUTAGES = (OperationalError, InterfaceError)  # the database is down, busy or full, which may pass
UNAVAILABLE = "The server cannot read or write its data just now. Its database may be restarting, or its disk full."


class Conflict(Exception):
    """A write was based on a state that has changed since. The message is fit to show."""

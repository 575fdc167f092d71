from django.dispatch import Signal

tidying = Signal()  # sent by each worker about once an hour: the time to delete rows that nobody needs any more

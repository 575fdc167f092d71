from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from annotation.api.models import Receipt
from annotation.api.receipts import KEPT_FOR
from annotation.jobs.signals import tidying


@receiver(tidying)
def forget_receipts(**signal: Any) -> None:
    Receipt.objects.filter(created__lt=timezone.now() - KEPT_FOR).delete()

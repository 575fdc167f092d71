from datetime import timedelta
from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from annotation.jobs.models import Job
from annotation.jobs.signals import tidying

KEEP_WITHOUT_DATASET = timedelta(days=30)


@receiver(tidying)
def forget_failed_imports(**signal: Any) -> None:
    Job.objects.filter(dataset=None, ended__lt=timezone.now() - KEEP_WITHOUT_DATASET).delete()

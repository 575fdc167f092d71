import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cognateweb.settings")

app = Celery("cognateweb")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()

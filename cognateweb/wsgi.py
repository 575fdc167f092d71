import gc
from threading import Thread

from django.core.wsgi import get_wsgi_application

import cognateweb.celery  # noqa: F401  (chooses the settings, and the broker that jobs are sent to)
from engine.align.multiple import align_words

application = get_wsgi_application()

# Pages align words. Load those kernels now, and not while someone waits for the first page.
Thread(target=align_words, args=([["t", "a"], ["d", "a"], ["a"]], "ipa"), daemon=True).start()

gc.freeze()  # or each full collection would walk all that start-up has made

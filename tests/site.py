"""Setting the site up for a test."""

import os
import time
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection

from annotation.access.models import Membership
from annotation.access.scope import open_scope
from annotation.accounts.models import User
from annotation.detection.runs import start_run
from annotation.jobs.attempt import run_job
from annotation.jobs.models import ACTIVE, Job, State
from annotation.review.board import Board
from annotation.review.change import Seen
from annotation.wordlists.store import create_dataset, store_wordlist
from engine.wordlist import CognateSet, Concept, Form, Judgment, Language, Wordlist
from tests.processes import child_environment

PASSWORD = "a test password"
LANGUAGES = ["English", "German", "Dutch", "Swedish", "Italian", "Spanish"]
# Segments and a model-labelled set, for each language in turn.
WORDS = {
    "tooth": ["t uː θ=1", "ts aː n=1", "t ɑ n t=1", "t a n d=1", "d ɛ n t e=1", "d j e n t e=1"],
    "hand": ["h æ n d=2", "h a n t=2", "h ɑ n t=2", "h a n d=2", "m a n o=3", "m a n o=3"],
    "dog": ["d ɒ ɡ=4", "h ʊ n t=5", "h ɔ n t=5", "h ɵ n d=5", "k a n e=5", "p e r o=6"],
    "water": ["w ɔː t ə=7", "v a s ɐ=7", "ʋ aː t ə r=7", "v a t ə n=7", "a k w a=8", "a ɣ w a=8"],
    "two": ["t uː=9", "ts v aɪ=9", "t ʋ eː=9", "t v oː=9", "d u e=9", "d o s=9"],
}


def small_wordlist(judged=False):
    forms, judgments = [], []
    for concept, words in WORDS.items():
        for language, word in zip(LANGUAGES, words, strict=True):
            segments, label = word.split("=")
            forms.append(
                Form(str(len(forms) + 1), language, concept, segments.replace(" ", ""), tuple(segments.split()))
            )
            judgments.append(Judgment(forms[-1].id, label))
    wordlist = Wordlist([Language(n, n) for n in LANGUAGES], [Concept(n, n) for n in WORDS], forms, name="Small")
    if judged:
        wordlist.judgments = judgments
        wordlist.sets = [CognateSet(label) for label in dict.fromkeys(j.cognate_set for j in judgments)]
    return wordlist


def make_user(name):
    return User.objects.create_user(name, password=PASSWORD)


def make_dataset(user, wordlist):
    scope = create_dataset(user, wordlist.name or "Test")
    store_wordlist(scope, wordlist)
    return scope


def add_member(scope, name, role):
    user = make_user(name)
    Membership.objects.create(dataset=scope.dataset, user=user, role=role)
    return open_scope(user, scope.dataset.pk)


def finish_jobs():
    """Run the queued jobs here, as a worker would, and wait for any that a real worker has taken."""
    deadline = time.monotonic() + 300
    while (job := Job.objects.filter(state__in=ACTIVE).order_by("pk").first()) and time.monotonic() < deadline:
        if job.state == State.QUEUED:
            run_job(job.pk)
        else:
            time.sleep(0.05)


def propose(scope, run_settings=None):
    run = start_run(scope, run_settings)
    finish_jobs()
    run.refresh_from_db()
    assert run.job.state == State.DONE, run.job.error
    return run


def board_of(scope, concept, morphemes=False):
    return Board(scope, scope.dataset.concepts.get(name=concept).pk, morphemes)


def seen(board, key=None):
    return Seen(board.concept.pk, board.sheet.version, board.proposal and board.proposal.pk, board.morphemes, key)


def key_of(board, language):
    return next(row.key for row in board.rows.values() if board.language_name(row) == language)


def sets_on(board):
    """The languages in each set, by letter."""
    return {group.letter: [board.language_name(row) for row in group.rows] for group in board.groups}


def site_environment(database_name=None):
    """For a process that is to use the test run's database server and broker."""
    name = database_name or connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        url = f"sqlite:///{name}"
    else:
        url = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
    return child_environment() | {
        "DATABASE_URL": url,
        "CELERY_BROKER_URL": settings.CELERY_BROKER_URL,
        "DJANGO_SETTINGS_MODULE": "cognateweb.settings",
    }

import logging

import pytest
from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.db import OperationalError, connection
from django.test import Client
from django.urls import reverse

from annotation.accounts.services import create_token, first_account_key
from annotation.detection.runs import start_run
from cognateweb.logs import DiscreetFormatter
from tests.api import Api


def logged(message):
    return DiscreetFormatter().format(logging.makeLogRecord({"msg": message}))


def test_the_log_hides_keys_and_passwords_but_keeps_what_helps(db, django_user_model):
    link = first_account_key()
    user = django_user_model.objects.create_user("ada")
    reset, token = default_token_generator.make_token(user), create_token(user, "script")
    for secret, line in [
        (link, f"Internal Server Error: {reverse('first-account', args=[link])}"),
        (reset, f"Internal Server Error: /reset/MQ/{reset}/"),
        (link, f"Error handling request /login/?next=%2Fjoin%2F{link}%2F"),
        (token, f"Authorization: Token {token}"),
        ("p@ss", "Cannot connect to redis://:p@ss@redis/0"),
    ]:
        assert secret not in logged(line)
    frame = 'File "/app/annotation/detection/learning_from_the_review.py", line 3, in /datasets/12/concepts/345/'
    assert logged(frame) == frame
    assert settings.LOGGING["formatters"]["plain"]["class"].endswith(DiscreetFormatter.__name__)


def test_an_outage_of_the_database_is_a_503_in_the_form_that_the_caller_reads(scope):
    def refuse(*query):
        raise OperationalError("the server has gone")

    browser, api = Client(raise_request_exception=False), Api(scope)
    browser.force_login(scope.user)
    api.client.raise_request_exception = False
    with connection.execute_wrapper(refuse):
        answers = [browser.get("/healthz"), browser.get("/"), browser.get("/", headers={"HX-Request": "true"})]
        answers.append(api.send("get", "/jobs/"))
    assert [answer.status_code for answer in answers] == [503] * 4
    assert [answer["Content-Type"].partition(";")[0] for answer in answers[1:]] == [
        "text/html",
        "text/plain",
        "application/json",
    ]


def test_the_health_check_tells_how_long_jobs_have_waited(scope, client):
    job = start_run(scope).job
    job.created = job.created.replace(year=job.created.year - 4)
    job.save()
    waits = client.get("/healthz").json()["seconds_waiting"]
    assert waits["quick"] > 10**8 and waits["long"] == 0


@pytest.mark.parametrize("path", ["/login/", "/api/v1/datasets/"])
def test_an_oversized_request_is_refused_unread(client, path):
    answer = client.post(path, CONTENT_LENGTH=str(10**10))
    assert (answer.status_code, "The limit is" in answer.text) == (413, True)

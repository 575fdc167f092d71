"""Logs get pasted into bug reports, so they hold no secret."""

import logging
import re

SECRETS = (
    (re.compile(r"(://[^\s:/@]*:)[^\s/]+(?=@)"), r"\1[hidden]"),  # the password in a database's or broker's address
    (re.compile(r"(?:(?<=[/=])|(?<=%2F))[\w:-]{22,}(?![\w.:-])", re.ASCII), "[hidden]"),  # the key in a link
    (re.compile(r"\b(Token|Bearer) [\w-]{22,}"), r"\1 [hidden]"),
)


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret, replacement in SECRETS:
            text = secret.sub(replacement, text)
        return text

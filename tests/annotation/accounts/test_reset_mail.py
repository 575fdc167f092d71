"""Reset mails, sent to a real SMTP server on this machine."""

import re
import ssl
from contextlib import ExitStack
from email import message_from_bytes

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.test import Client

from annotation.accounts.models import User
from tests.servers import free_port

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")

KNOWN, UNKNOWN = "owner@example.org", "unknown@example.org"
SENT, FAILED = (302, False), (503, True)


class Mailbox:
    """The server's handler. It refuses the command that `refusing` names."""

    def __init__(self):
        self.mails, self.refusing = [], None

    def authenticate(self, server, session, envelope, mechanism, given):
        is_right = (given.login, given.password) == (b"site@example.org", b"p@ss word")
        return AuthResult(success=is_right and self.refusing != "AUTH", handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        envelope.mail_from = address
        return "250 OK" if session.authenticated and self.refusing != "MAIL" else "550 Not from you"

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return "554 Relay access denied" if self.refusing == "RCPT" else "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.refusing == "DATA":
            return "451 Try again later"
        assert server.transport.get_extra_info("ssl_object")
        self.mails.append((envelope.rcpt_tos, message_from_bytes(envelope.content).get_payload(decode=True).decode()))
        return "250 OK"


@pytest.fixture
def serve(user, configure, tmp_path):
    """Starts a server, and points the site at it. The site trusts one authority, which the test makes."""
    User.objects.update(email=KNOWN)
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")

    def start(scheme="smtp", issuer=authority, name="127.0.0.1"):
        tls, mailbox, port = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), Mailbox(), free_port()
        issuer.issue_cert(name).configure_cert(tls)
        options = {"ssl_context": tls, "auth_require_tls": False} if scheme == "smtps" else {"tls_context": tls}
        server = Controller(
            mailbox, "127.0.0.1", port, server_hostname="localhost", authenticator=mailbox.authenticate, **options
        )
        server.start()
        servers.callback(server.stop)
        configure(
            COGNATEWEB_SMTP_URL=f"{scheme}://site%40example.org:p%40ss%20word@127.0.0.1:{port}",
            COGNATEWEB_URL="http://localhost",
            SSL_CERT_FILE=str(tmp_path / "authority.pem"),
        )
        return mailbox

    with ExitStack() as servers:
        yield start


def ask(address, **client):
    answer = Client(headers={"Host": "localhost"}, **client).post("/password/", {"email": address})
    return answer.status_code, "could not be sent" in answer.text


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_one_link_is_mailed_over_tls_and_sets_a_password(serve, scheme):
    mailbox = serve(scheme)
    assert [ask(address) for address in (KNOWN.upper(), KNOWN, UNKNOWN)] == [SENT] * 3
    ((recipients, text),) = mailbox.mails
    assert recipients == [KNOWN]
    browser, password = Client(headers={"Host": "localhost"}), "another test password"
    form = browser.get(re.search(r"http://localhost(/\S+)", text)[1], follow=True)
    browser.post(form.request["PATH_INFO"], {"new_password1": password, "new_password2": password})
    assert User.objects.get().check_password(password)


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
@pytest.mark.parametrize("fault", ["issuer", "name"])
def test_a_server_whose_certificate_is_not_right_gets_nothing(serve, scheme, fault, caplog):
    mailbox = serve(scheme, **{fault: trustme.CA() if fault == "issuer" else "other.example"})
    assert (ask(KNOWN), mailbox.mails) == (FAILED, [])
    assert "CERTIFICATE_VERIFY_FAILED" in caplog.text


@pytest.mark.parametrize("refusing", ["AUTH", "MAIL", "RCPT", "DATA"])
def test_a_refusal_is_reported_and_the_retry_is_sent(serve, refusing):
    mailbox = serve()
    mailbox.refusing = refusing
    assert ask(KNOWN) == FAILED
    assert ask(UNKNOWN) == (SENT if refusing == "DATA" else FAILED), "only the last step needs a mail to send"
    mailbox.refusing = None
    assert (ask(KNOWN), len(mailbox.mails)) == (SENT, 1)


def test_a_server_that_is_down_is_reported_alike_for_every_address(serve, settings):
    serve()
    settings.EMAIL_PORT = free_port()
    assert [ask(KNOWN), ask(UNKNOWN)] == [FAILED, FAILED]


def test_one_client_cannot_keep_the_mail_server_busy(serve, settings):
    serve()
    settings.EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
    assert [ask(UNKNOWN, REMOTE_ADDR="198.51.100.7")[0] for _ in range(31)] == [302] * 30 + [429]
    assert ask(KNOWN, REMOTE_ADDR="198.51.100.8") == SENT

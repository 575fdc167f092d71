import runpy

import pytest

import cognateweb.settings


@pytest.fixture
def configure(settings, monkeypatch):
    """Gives the site the settings for mail and HTTPS that some environment variables lead to."""

    def from_environment(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        for name, value in runpy.run_path(cognateweb.settings.__file__).items():
            if name.startswith(("EMAIL_", "DEFAULT_FROM_", "SECURE_", "SITE_URL", "ALLOWED_HOSTS", "PROXIES")):
                setattr(settings, name, value)

    return from_environment

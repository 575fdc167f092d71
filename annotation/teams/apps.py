from django.apps import AppConfig


class TeamsConfig(AppConfig):
    name = "annotation.teams"

    def ready(self) -> None:
        import annotation.teams.adjudication  # noqa: F401  (it listens for undos and restores)

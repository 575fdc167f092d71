from django.apps import AppConfig

from annotation.wordlists import long_lists


class WordlistsConfig(AppConfig):
    name = "annotation.wordlists"

    def ready(self) -> None:
        long_lists.register()

import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.access.models import Role
from annotation.exchange.orthography import save_profile
from annotation.history.undo import undo_last
from engine.sounds.profiles import Profile, Rule
from tests.annotation.exchange.files import added, imported
from tests.site import add_member

LIST = "Language,Concept,Form,Segments\nUp,fire,sha§,\nUp,net,shi,ç i\nCoast,fire,sha,\n"
PROFILE = Profile([Rule("sh", ("ʃ",)), Rule("§", ("ʔ",))])


@pytest.fixture
def spelled(user):
    return imported(user, LIST)


def up(scope):
    return scope.dataset.languages.get(name="Up").pk


def segments(scope):
    return list(scope.dataset.forms.order_by("pk").values_list("segments", flat=True))


def test_a_profile_segments_its_language_but_spares_given_segments_and_can_be_undone(spelled):
    assert save_profile(spelled, up(spelled), PROFILE)[1] == 1
    assert segments(spelled) == ["ʃ a ʔ", "ç i", "s h a"]
    save_profile(spelled, up(spelled), Profile([Rule("sh", ("ʂ",))]), replace_own=True)
    assert segments(spelled) == ["ʂ a §", "ʂ i", "s h a"]
    undo_last(spelled)
    undo_last(spelled)
    assert (segments(spelled), spelled.dataset.languages.get(name="Up").profile) == (["s h a §", "ç i", "s h a"], [])


def test_words_that_come_later_are_segmented_by_the_profile(spelled):
    save_profile(spelled, up(spelled), PROFILE)
    added(spelled, LIST + "Up,sun,ash,\n")
    assert segments(spelled) == ["ʃ a ʔ", "ç i", "s h a", "a ʃ"]


def test_a_viewer_cannot_save_one(spelled):
    with pytest.raises(PermissionDenied):
        save_profile(add_member(spelled, "viewer", Role.VIEWER), up(spelled), PROFILE)


def test_a_downloaded_profile_loads_into_the_editor_and_changes_nothing_yet(signed_in, spelled):
    save_profile(spelled, up(spelled), PROFILE)
    content = signed_in.get(spelled.url("profile-file", up(spelled))).getvalue()
    assert content.decode() == "Grapheme\tIPA\nsh\tʃ\n§\tʔ\n"
    coast = spelled.dataset.languages.get(name="Coast")
    page = signed_in.post(spelled.url("profile", coast.pk), {"file": SimpleUploadedFile("up.tsv", content)})
    assert "1 of 1 words would change" in page.text
    assert segments(spelled)[2] == "s h a"


def test_the_words_of_one_unknown_sound_come_a_page_at_a_time(user, signed_in):
    scope = imported(user, "Language,Concept,Form\n" + "".join(f"Up,c{number},a§\n" for number in range(501)))
    page = signed_in.get(scope.url("unknown-sounds", sound="§", page=2)).text
    assert (page.count(">a§</a>"), "501–501 of 501" in page) == (1, True)

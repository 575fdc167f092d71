"""Views beyond one concept."""

from tests import site

BOOK = "@book{Key2020,\n  title = {Hands}\n}"


def ids(api, path):
    return {row["name"]: row["id"] for row in api.rows(path)}


def test_words_are_found_by_spelling_sound_and_gloss(api):
    def found(**query):
        return [form["text"] for form in api.rows("search/", **query)]

    assert found(q="#man") == ["mano", "mano"]
    assert found(q="h V n d", by="sound", limit=2) == ["hænd", "hand"]
    assert found(q="DOG", by="gloss", language=ids(api, "languages/")["Italian"]) == ["kane"]


def test_correspondences_lead_to_their_words(judged_api):
    languages = ids(judged_api, "languages/")
    english, german = languages["English"], languages["German"]
    shift = {str(english): "t", str(german): "ts"}
    (pair,) = [row for row in judged_api.rows("correspondences/", left=english, right=german) if row["sounds"] == shift]
    (pattern,) = [row for row in judged_api.rows("patterns/") if row["sounds"].items() >= shift.items()]
    assert {judged_api.get(f"forms/{site['forms'][0]}/")["text"] for site in pair["sites"]} == {"tuːθ", "tuː"}
    assert [site["set"] for site in pattern["sites"]] == [site["set"] for site in pair["sites"]]
    judged_api.get("correspondences/", 400, left=english, right=english)


def test_the_evidence_for_a_pair_names_other_concepts(judged_api):
    path = f"sheets/{ids(judged_api, 'concepts/')['two']}/"
    keys = {row["language"]: row["key"] for row in judged_api.get(path)["sets"][0]["rows"]}
    first = judged_api.get(f"{path}evidence/", row=keys["English"], other=keys["German"])["columns"][0]
    assert (first["left"], first["right"], [one["concept"] for one in first["examples"]]) == ("t", "ts", ["tooth"])


def test_shared_cognates_are_counted_for_each_two_languages(judged_api):
    counts = judged_api.get("shared-cognates/")
    assert counts["languages"] == [ids(judged_api, "languages/")[name] for name in site.LANGUAGES]
    assert (counts["shared"][0], counts["compared"][0]) == ([5, 4, 4, 4, 2, 2], [5] * 6)


def test_a_check_finds_equal_words_in_different_sets(judged_api):
    forms = [form["id"] for form in judged_api.rows("forms/", text="mano")]
    (judgment,) = judged_api.rows("judgments/", form=forms[0])
    judged_api.patch(f"judgments/{judgment['id']}/", version=0, new_set="apart")
    assert {check["name"]: check["findings"] for check in judged_api.rows("checks/")}["equal"] == 1
    (finding,) = judged_api.rows("checks/equal/")
    assert sorted(word["form"] for word in finding["words"]) == forms


def test_a_source_is_added_corrected_and_cited(judged_api):
    api = judged_api
    assert api.post("sources/", bibtex=BOOK) == {"added": ["Key2020"]}
    api.patch("sources/", key="Key2020", seen=BOOK, bibtex=BOOK.replace("Hands", "Feet"))
    api.patch("sources/", 409, key="Key2020", seen=BOOK, bibtex=BOOK)
    assert "Feet" in api.rows("sources/")[0]["bibtex"]
    path = f"sets/{api.rows('sets/')[0]['id']}/"
    assert api.patch(path, version=0, sources=["Key2020[7]"]) == api.get(path)
    assert api.patch(path, 409, version=0, note="late")["current"]["sources"] == ["Key2020[7]"]

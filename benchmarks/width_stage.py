"""A dataset in mid-review with one of everything, and a fitting request for each address of the site."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import URLPattern, URLResolver, get_resolver, reverse
from rest_framework.test import APIClient

from annotation.access.models import Role
from annotation.access.scope import Scope, open_scope
from annotation.accounts.services import create_token
from annotation.archive.packing import pack_dataset
from annotation.detection.evaluations import start_evaluation
from annotation.detection.runs import start_run
from annotation.exchange.exports import EXPORT_FORMATS, WORDLIST_FORMATS
from annotation.exchange.snapshots import take_snapshot
from annotation.exchange.updates import start_update
from annotation.exchange.uploads import keep_upload
from annotation.explore.bibliography import add_sources, sources_of
from annotation.explore.findings import CHECKS
from annotation.history.undo import undo_last
from annotation.jobs.models import Job, State
from annotation.review import alignments, judging, marks
from annotation.review.board import Board
from annotation.review.panels import DIALOGS
from annotation.teams import discussion, invitations, members, publishing, rounds
from annotation.teams.adjudication import compare_concept
from annotation.teams.models import Invitation, Notice
from annotation.trees.curves import CURVE_FILES
from annotation.trees.models import Analysis
from annotation.wordlists.store import create_dataset
from cognateweb.api_urls import SUBJECTS
from engine.cognates.settings import Settings
from engine.trees.takeaway import FILES as TREE_FILES
from tests.site import add_member, board_of, finish_jobs, make_user, seen

JUDGED = "meaning 1"
SOURCE = "@book{Notes2026, title={Field notes}}"
# An address is timed once for each of these.
VARIANTS = {"format_name": list(EXPORT_FORMATS), "check": list(CHECKS), "name": list(DIALOGS)}
QUERY_VARIANTS = {"export": ("format", list(EXPORT_FORMATS)), "checks": ("check", list(CHECKS))}
QUERIES = {
    **dict.fromkeys(("concept-evidence", "concept-heat-map", "concept-dialog"), ("row", "other", "proposal")),
    "tree-branch": ("branch",),
    "tree-comparison": ("reference",),
    "history-restore": ("seen",),
    "source-correct": ("key",),
}
OPERATIONS = {
    (route, method): operation
    for routes in SUBJECTS
    for route, methods in routes.operations.items()
    for method, operation in methods.items()
}


@dataclass(frozen=True, slots=True)
class Request:
    label: str
    method: str
    pattern: URLPattern
    arguments: dict[str, Any]
    query: dict[str, Any]

    @property
    def is_api(self) -> bool:
        return hasattr(self.pattern.callback, "rules")


def patterns(entries: list[Any] | None = None, names: tuple[str, ...] = ()) -> Iterator[tuple[URLPattern, list[str]]]:
    """Every address, with the names of its arguments."""
    for entry in get_resolver().url_patterns if entries is None else entries:
        own = (*names, *entry.pattern.converters)
        if isinstance(entry, URLResolver):
            yield from patterns(entry.url_patterns, own)
        else:
            yield entry, list(own)


class Stage:
    def __init__(self, scope: Scope, file: bytes) -> None:
        """The scope's dataset has its proposals, a tree and a curve. `file` is what it was imported from."""
        self.scope, self.file, user = scope, file, scope.user
        self.open, self.disputed = list(scope.dataset.concepts.values_list("name", flat=True))[-2:]  # both unjudged
        self.colleague = add_member(scope, f"{user}-colleague", Role.ANNOTATOR)
        self.outsider = make_user(f"{user}-outsider")
        add_sources(scope, SOURCE)
        self.edit()
        snapshot = take_snapshot(scope, "Draft")
        publishing.publish(scope, snapshot.pk)
        self.comparison = start_run(scope, Settings(method="sca", use_judgments=False))
        round_id = self._disputed_round()
        start_evaluation(scope)
        finish_jobs()
        self.archive = pack_dataset(scope.dataset)
        board, deleted = board_of(scope, JUDGED), create_dataset(user, "Deleted").dataset
        deleted.ready, deleted.deleted = True, deleted.created
        deleted.save()
        comment = discussion.add_comment(self.colleague, board.concept.pk, f"Is this right, @{user}?")
        invitation_path = invitations.invite(scope, Role.VIEWER)[1]
        self.browser, self.api = Client(raise_request_exception=False), APIClient(raise_request_exception=False)
        self.api.credentials(HTTP_AUTHORIZATION=f"Token {create_token(user, 'benchmark')}")
        row = board.groups[0].rows[0]
        self.arguments = {
            "dataset_id": scope.dataset.pk,
            "concept_id": board.concept.pk,
            "language_id": row.form.language_id,
            "form_id": row.form.pk,
            "set_id": row.judgment.cognate_set_id,
            "judgment_id": row.judgment.pk,
            "proposal_id": board.proposal.pk,
            "run_id": board.proposal.run_id,
            "job_id": board.proposal.run.job_id,
            "snapshot_id": snapshot.pk,
            "round_id": round_id,
            "comment_id": comment.pk,
            "user_id": self.colleague.user.pk,
            "token_id": user.tokens.get().pk,
            "notice_id": Notice.objects.filter(recipient=user).first().pk,
            "invitation_id": Invitation.objects.get(dataset=scope.dataset).pk,
            "key": invitation_path.split("/")[-2],
            "deleted_id": deleted.pk,
            "tree_id": scope.layer.analyses.get(kind=Analysis.Kind.TREE).pk,
            "curve_id": scope.layer.analyses.get(kind=Analysis.Kind.CURVE).pk,
            "upload_id": keep_upload(user, self.upload()).pk,
            "subject_id": board.concept.pk,
            "kind": "concept",
            "number": 1,
            **dict.fromkeys(("uidb64", "token", "rest"), "none"),
        }
        self.addition = keep_upload(user, self.upload(), scope.dataset).pk

    def _disputed_round(self) -> int:
        concepts = list(self.scope.dataset.concepts.values_list("pk", flat=True))[-20:]
        people = [self.scope.user, self.colleague.user]
        blind = rounds.open_round(self.scope, "Pilot", concepts, [person.pk for person in people], with_proposals=False)
        for place, layer in enumerate(blind.layers.all()):
            own = open_scope(layer.owner, self.scope.dataset.pk, layer_id=layer.pk)
            board = board_of(own, self.disputed)
            judging.split(own, seen(board), list(board.rows), singly=bool(place))
        rounds.close_round(self.scope, blind.pk)
        self.edit()
        finish_jobs()
        return blind.pk

    def edit(self) -> None:
        """Whatever the site keeps between requests is out of date after this."""
        board = board_of(self.scope, "meaning 2")
        marks.toggle_doubt(self.scope, seen(board), list(board.rows)[:1])
        Job.objects.filter(state=State.QUEUED, run__automatic=True).delete()

    def upload(self, content: bytes | None = None) -> SimpleUploadedFile:
        return SimpleUploadedFile("words.tsv", content or self.file)

    def requests(self) -> Iterator[Request]:
        for pattern, names in patterns():
            name = str(pattern.name)
            if name == "api-unknown":
                continue  # it only ever refuses
            known = self.arguments | self._own_arguments(name)
            choices = {key: values for key, values in VARIANTS.items() if key in names}
            if "file_name" in names:
                choices["file_name"] = list(CURVE_FILES if "curve_id" in names else TREE_FILES)
            if name == "published-file":
                choices["format_name"] = list(WORDLIST_FORMATS)
            if name in QUERY_VARIANTS:
                choices = dict([QUERY_VARIANTS[name]])
            variants = [{key: value} for key, values in choices.items() for value in values] or [{}]
            for method in getattr(pattern.callback, "rules", ["GET"]):
                for variant in variants:
                    arguments = {key: (known | variant).get(key, 0) for key in names}
                    label = " ".join([name, *variant.values()])
                    yield Request(label, method, pattern, arguments, variant)

    def _own_arguments(self, name: str) -> dict[str, Any]:
        known = self.arguments
        if name in ("compare", "settle", "api-compare-concept"):
            return {"concept_id": self._concept(self.disputed)}
        if name in ("api-accept-sheet", "api-confirm-set", "api-derive-word-sets"):
            return {"concept_id": self._concept(self.open)}
        return {
            "history-word": {"subject_id": known["form_id"]},
            "history-set": {"subject_id": known["set_id"]},
            "update-preview": {"upload_id": self.addition},
            **{name: {"run_id": self.comparison.pk} for name in ("api-get-evaluation", "api-get-run", "remove-run")},
        }.get(name, {})

    def _concept(self, name: str) -> int:
        return self.scope.dataset.concepts.get(name=name).pk

    def values(self, request: Request) -> dict[str, Any]:
        """Something for each field that any request may need, as the dataset stands now."""
        scope, known, name = self.scope, self.arguments, str(request.pattern.name)
        scope.dataset.refresh_from_db()
        concept = scope.dataset.concepts.get(pk=request.arguments.get("concept_id", known["concept_id"]))
        board, unjudged = board_of(scope, concept.name), board_of(scope, self.open)
        languages = list(scope.dataset.languages.values_list("pk", flat=True))
        first, row = board.groups[0], board.groups[0].rows[0].key
        on_sheet = "sheet" in name or "concept_id" in request.arguments
        sheet = unjudged.sheet if "accept" in name else board.sheet
        usual = {
            **dict.fromkeys(("name", "text", "reason", "note", "proto_form", "lender"), "tata"),
            **dict.fromkeys(("row", "other"), row),
            **dict.fromkeys(("language", "left"), languages[0]),
            "version": board.sheet.version if on_sheet else 0,
            "revision": scope.dataset.revision,
            "proposal": board.proposal and board.proposal.pk,
            "concept": concept.pk,
            "concepts": list(scope.dataset.concepts.values_list("pk", flat=True)),
            "form": unjudged.forms[0].pk,
            "rows": [row],
            "letter": first.letter,
            "into": board_of(scope, "meaning 2").groups[0].cognate_set.pk
            if "link" in name
            else board.groups[-1].letter,
            "sheets": [{"concept": sheet.concept_id, "version": sheet.version, "proposal": sheet.proposal_id}],
            "right": languages[1],
            "order": languages[::-1],
            "people": [scope.user.username, self.colleague.user.username],
            "person": self.colleague.user.pk,
            "newick": "('Language 1',('Language 2',('Language 3','Language 4')));",
            "seen": scope.dataset.revision,
            f"version-{concept.pk}": board.sheet.version,
            "username": self.outsider.username,
            "role": "viewer" if request.is_api else Role.VIEWER.value,
            "snapshot": known["snapshot_id"],
            "reference": known["tree_id"],
            "rules": [{"grapheme": "a", "sounds": ["a"]}],
            "bibtex": SOURCE.replace("Notes", "Others"),
            "file": self.upload(self.archive if "archive" in name else None),
            **{
                "q": "ta",
                "edit": 1,
                "column": 0,
                "index": 1,
                "branch": 2,
                "strict": True,
                "new_set": "new",
                "loan": True,
            },
            **{"sources": [], "action": "split", "key": "once", "view": "words", "days": 7},
        }
        return usual | self._own_values(request, board, languages)

    def _own_values(self, request: Request, board: Board, languages: list[int]) -> dict[str, Any]:
        match request.method, request.pattern.name:
            case _, "tree-start" | "curve-start":
                return {"languages": [], "concepts": [], "reference": ""}
            case _, "tree-reference":
                return {"file": None}
            case _, "languages-arrange":
                return {"language": languages[::-1], "group": [""] * len(languages)}
            case _, "api-approve-sheets":
                return {"sheets": [{"concept": board.concept.pk, "version": board.sheet.version}]}
            case _, "api-derive-word-sets":
                return {"morphemes": True, "proposal": None}
            case _, "api-download-profile":
                return {"file": self.upload(b"Grapheme\tIPA\na\ta\n")}
            case (_, "source-correct") | ("PATCH", "api-list-sources"):
                (source,) = sources_of(self.scope.dataset)
                return {"key": source.key, "seen": source.bibtex, "bibtex": SOURCE.replace("Field", "More")}
            case _, "settle" | "api-compare-concept":
                round_ = rounds.rounds_of(self.scope).get()
                disputes = compare_concept(self.scope, round_, board.concept.pk).disputes
                choices = {block.letter: blocks[0].letter for blocks in disputes for block in blocks}
                return {"choices": choices} | {f"set-{letter}": into for letter, into in choices.items()}
        return {}

    def prepare(self, request: Request) -> Request:
        """Bring about what the request needs, inside the transaction that is then rolled back."""
        scope, name, arguments = self.scope, request.pattern.name, {}
        if name in ("api-close-round", "round-close"):
            people = [scope.user.pk, self.colleague.user.pk]
            concepts = list(scope.dataset.concepts.values_list("pk", flat=True)[:20])
            arguments["round_id"] = rounds.open_round(scope, "Open", concepts, people, with_proposals=False).pk
        elif name in ("api-undo-edit", "history-undo"):
            arguments["number"] = scope.dataset.edits.latest("number").number
        elif name == "api-redo-last-edit":
            undo_last(scope)
        elif name == "api-remove-gap":
            board = board_of(scope, JUDGED)
            alignments.add_gap(scope, seen(board), [board.groups[0].rows[0].key], 0)
        elif name == "api-derive-word-sets":
            board = board_of(scope, self.open, morphemes=True)
            judging.split(scope, seen(board), list(board.rows))
        elif name == "import-undo":
            addition = b"DOCULECT\tCONCEPT\tIPA\n" + b"".join(b"New\tmeaning %d\ttata\n" % n for n in range(1, 101))
            start_update(scope, keep_upload(scope.user, self.upload(addition), scope.dataset))
            finish_jobs()
            arguments["edit_id"] = scope.dataset.edits.latest("number").pk
        elif name == "member-leave":
            members.set_role(scope, self.colleague.user.pk, Role.OWNER)
        return replace(request, arguments=request.arguments | arguments)

    def data(self, request: Request, method: str) -> dict[str, Any]:
        values = self.values(request)
        if not request.is_api:
            in_query = {name: values[name] for name in QUERIES.get(str(request.pattern.name), ())}
            return values if method == "POST" else request.query | in_query
        options = OPERATIONS[str(request.pattern.pattern), method].options
        shape = options.get("query" if method in ("GET", "DELETE") else "body")
        fields = shape().fields.items() if shape else []
        return {
            name: values.get(name)
            for name, field in fields
            if field.required or name in ("reason", "new_set") or (name == "morphemes" and name in values)
        }

    def send(self, request: Request, method: str, data: dict[str, Any]) -> Any:
        path = reverse(str(request.pattern.name), kwargs=request.arguments)
        if method in ("GET", "DELETE"):
            return (self.api if request.is_api else self.browser).generic(method, path, query_params=data)
        if request.is_api:
            return getattr(self.api, method.lower())(path, data, format="multipart" if "file" in data else "json")
        return self.browser.post(path, {name: value for name, value in data.items() if value is not None})

from dataclasses import asdict

from annotation.exchange.exports import WORDLIST_FORMATS, export
from annotation.jobs.attempt import Attempt
from annotation.jobs.kinds import job_kind
from annotation.jobs.models import Queue
from annotation.teams.models import Publication, PublishedFile
from annotation.teams.publishing import PUBLISH, snapshot_to_publish
from annotation.teams.rounds import CLOSE, close_round


@job_kind(CLOSE)
def close(attempt: Attempt) -> None:
    scope, parameters = attempt.scope, attempt.job.parameters
    attempt.progress(0.1, "Comparing everyone’s sets")
    with attempt.finishing() as result:
        round_ = close_round(scope, parameters["round"], take_over=parameters["take_over"])
        result.update(url=scope.url("round", round_.pk))


@job_kind(PUBLISH, Queue.LONG)
def write_publication(attempt: Attempt) -> None:
    scope = attempt.scope
    snapshot = snapshot_to_publish(scope, attempt.job.parameters["snapshot"])
    files = []
    for done, (name, format_) in enumerate(WORDLIST_FORMATS.items()):
        attempt.progress(done / len(WORDLIST_FORMATS), format_.label)
        made = export(scope, name, snapshot=snapshot)
        files.append(PublishedFile(publication_id=snapshot.pk, format=name, **asdict(made)))
    with attempt.finishing() as result:
        _, is_new = Publication.objects.get_or_create(snapshot=snapshot)
        if is_new:
            PublishedFile.objects.bulk_create(files)
        result.update(url=scope.url("publishing"))

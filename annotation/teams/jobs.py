from dataclasses import asdict

from annotation.exchange.exports import WORDLIST_FORMATS, export
from annotation.jobs.attempt import Attempt
from annotation.jobs.kinds import job_kind
from annotation.jobs.models import Queue
from annotation.teams.models import Publication, PublishedFile
from annotation.teams.publishing import PUBLISH, snapshot_to_publish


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

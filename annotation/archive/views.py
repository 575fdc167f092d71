from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.access.models import Role
from annotation.access.rules import member, signed_in
from annotation.access.scope import Scope
from annotation.accounts.models import User
from annotation.archive import deleted, services
from engine.errors import InputError


class ArchiveForm(forms.Form):
    file = forms.FileField(label="Archive", widget=forms.FileInput({"accept": ".zip"}))
    own_name = forms.CharField(
        label="Your user name where it was made",
        help_text="That person’s work becomes yours. Everyone else’s keeps their name, and joins no account here.",
        required=False,
        max_length=150,
    )


@signed_in
def archives(request: HttpRequest, user: User) -> HttpResponse:
    form = ArchiveForm(
        request.POST or None, request.FILES or None, initial={"own_name": user.username}, label_suffix=""
    )
    if form.is_valid():
        try:
            _, job = services.start_archive_import(user, **form.cleaned_data)
            return redirect("job", job.pk)
        except InputError as error:
            form.add_error("file", str(error))
    gone = [
        (dataset, dataset.deleted + deleted.KEPT_FOR) for dataset in deleted.deleted_datasets(user) if dataset.deleted
    ]
    return render(request, "archive/archives.html", {"form": form, "deleted": gone}, status=400 if form.errors else 200)


@signed_in
@require_POST
def bring_back(request: HttpRequest, user: User, deleted_id: int) -> HttpResponse:
    dataset = deleted.bring_back(user, deleted_id)
    messages.success(
        request,
        f"{dataset.name} is back, and private: only its members see it. To let others in, publish or invite anew.",
    )
    return redirect(dataset)


@member(Role.OWNER)
def download(request: HttpRequest, scope: Scope) -> HttpResponseBase:
    return services.export_archive(scope).response()

"""Writing notes and comments, which stand on the overview page."""

from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from ..access import Access, needs, signed_in
from ..models import Experiment, Role
from ..reading.discussion import MAX_COMMENT, MAX_COMMENTS, MAX_NOTES
from .responses import experiment_page


class Prose(forms.CharField):
    widget = forms.Textarea

    def to_python(self, value: Any) -> str | None:
        # A browser counts a line break as one character, but sends two.
        return super().to_python(value and value.replace("\r\n", "\n"))


class NotesForm(forms.Form):
    notes = Prose(max_length=MAX_NOTES, required=False)
    before = Prose(required=False, widget=forms.HiddenInput)  # what the writer began from


class CommentForm(forms.Form):
    text = Prose(label="Comment", max_length=MAX_COMMENT)


@require_safe
@needs(Role.LINK_HOLDER)
def discussion(request: HttpRequest, access: Access) -> HttpResponse:
    """The part of the overview that its script fetches again after a change."""
    if access.blind:
        raise Http404
    return experiment_page(request, access, "sharing/discussion.html")


@require_http_methods(["GET", "HEAD", "POST"])
@needs(Role.EDITOR)
def notes(request: HttpRequest, access: Access) -> HttpResponse:
    experiment = access.experiment
    if request.method != "POST":
        form = NotesForm(initial={"notes": experiment.notes, "before": experiment.notes})
        return _writing_page(request, access, form, "Notes")
    form, theirs = NotesForm(request.POST.copy()), None
    if form.is_valid():
        with transaction.atomic():
            Experiment.lock(experiment.pk)
            experiment.refresh_from_db(fields=["notes"])
            if Prose(required=False).clean(experiment.notes) in form.cleaned_data.values():
                Experiment.lock(experiment.pk, notes=form.cleaned_data["notes"])
                return _back(access)
        theirs = form.data["before"] = experiment.notes  # type: ignore[index]
        form.add_error(None, "Someone changed the notes meanwhile. Saving again replaces theirs.")
    return _writing_page(request, access, form, "Notes", theirs)


@require_POST
@needs(Role.VIEWER)
def comment(request: HttpRequest, access: Access) -> HttpResponse:
    experiment, author, form = access.experiment, signed_in(request), CommentForm(request.POST)
    if form.is_valid() and experiment.comments.count() >= MAX_COMMENTS:
        form.add_error(None, f"An experiment holds at most {MAX_COMMENTS:,} comments.")
    if not form.is_valid():
        return _writing_page(request, access, form, "Comment")
    with transaction.atomic():
        Experiment.lock(experiment.pk)
        experiment.comments.create(author=author, signature=author.username, **form.cleaned_data)
    return _back(access)


@require_POST
@needs(Role.VIEWER)
def delete_comment(request: HttpRequest, access: Access, comment_id: int) -> HttpResponse:
    unwanted = get_object_or_404(access.experiment.comments, pk=comment_id)
    if not access.is_owner and unwanted.author_id != request.user.pk:
        raise PermissionDenied("Only its author or the experiment's owner may delete a comment.")
    with transaction.atomic():
        Experiment.lock(access.experiment.pk)
        unwanted.delete()
    return _back(access)


def _back(access: Access) -> HttpResponse:
    return redirect(f"{access.url('overview')}#discussion")


def _writing_page(
    request: HttpRequest, access: Access, form: forms.Form, heading: str, theirs: str | None = None
) -> HttpResponse:
    context = {"access": access, "form": form, "heading": heading, "theirs": theirs}
    return render(request, "sharing/write.html", context, status=400 if form.errors else 200)

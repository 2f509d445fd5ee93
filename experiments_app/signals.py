"""What must follow from a change, whether a page, the admin or a command made it."""

from typing import Any

from axes.utils import reset as forget_failures
from django.contrib.auth.models import User
from django.db.models import F
from django.db.models.signals import post_delete, post_save, pre_save
from django.dispatch import receiver

from .guards.sign_in import lockout_name
from .models import Attempt, Experiment, GroupShare, Invitation, Member, Membership, ShareLink


@receiver(post_save, sender=User)
def welcome_first_account(instance: User, created: bool, **_: Any) -> None:
    if created and User.objects.count() == 1:
        Experiment.objects.filter(owner=None, scratch=None).update(owner=instance)
        Invitation.objects.filter(first_account=True).delete()


@receiver(pre_save, sender=User)
def end_lockout_with_new_password(instance: User, **_: Any) -> None:
    if User.objects.filter(pk=instance.pk).exclude(password=instance.password).exists():
        forget_failures(username=lockout_name(None, {"username": instance.username}))


@receiver([post_save, post_delete], sender=Membership)
@receiver([post_save, post_delete], sender=ShareLink)
@receiver([post_save, post_delete], sender=GroupShare)
@receiver(post_delete, sender=Attempt)
def recheck_open_websockets(
    instance: Membership | ShareLink | GroupShare | Attempt, **_: Any
) -> None:
    recheck_access(instance.experiment_id)


@receiver([post_save, post_delete], sender=Member)
def recheck_websockets_of_group(instance: Member, created: bool = False, **_: Any) -> None:
    if created:
        return
    shown = (
        model.objects.filter(member__group=instance.group_id).values_list("experiment", flat=True)
        for model in (GroupShare, Attempt)
    )
    for experiment_id in sorted(set().union(*shown)):
        recheck_access(experiment_id)


def recheck_access(experiment_id: int) -> None:
    Experiment.objects.filter(pk=experiment_id).update(access_revision=F("access_revision") + 1)

"""An experiment's notes and comments."""

from django.db.models import Count, Max
from django.utils.crypto import salted_hmac

from ..models import Experiment

MAX_NOTES = 50_000  # characters
MAX_COMMENT = 5_000
MAX_COMMENTS = 2_000


def stamp(experiment: Experiment) -> str:
    """Changes whenever the notes or comments do, and tells nothing about them."""
    comments = experiment.comments.aggregate(Count("pk"), Max("pk"))
    return salted_hmac("discussion", f"{comments}{experiment.notes}").hexdigest()

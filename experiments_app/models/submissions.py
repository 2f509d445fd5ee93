"""Forms that were sent a moment ago. See `guards.submissions.once`."""

from django.db import models


class Submission(models.Model):
    key = models.CharField(max_length=64, primary_key=True)
    answer = models.BinaryField(default=b"")  # encrypted; empty while the first request is at work
    browser = models.CharField(max_length=64, blank=True)  # whose next form ends this one
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"Submission {self.key[:8]}"

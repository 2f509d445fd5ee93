from django.urls import URLPattern, URLResolver, include, path

from ...guards.submissions import for_scripts
from . import assignments, attempts, findings, groups, members, race, results

app_name = "groups"

of_assignment = [
    path("", results.attempts, name="assignment"),
    path("attempts.csv", results.attempts_csv, name="attempts-csv"),
    path("findings/", findings.findings, name="findings"),
    path("findings/<str:name>", findings.findings_file, name="findings-file"),
    path("figure", for_scripts(findings.figure)),
    path("runs/<int:run_id>/", findings.run),
    path("runs/<int:run_id>/robots/<int:number>/", findings.run),
    path("race/", race.race, name="race"),
    path("race/line-ups", race.line_ups),
    path("race/runs/<int:run_id>/robots/<int:number>", race.replay, name="replay"),
    path("attempt/", attempts.attempt, name="attempt"),
    path("attempt/estimate", for_scripts(attempts.estimate), name="estimate"),
    path("edit/", assignments.edit, name="edit-assignment"),
    path("delete/", assignments.delete, name="delete-assignment"),
]
of_group: list[URLPattern | URLResolver] = [
    path("", groups.group, name="group"),
    path("rename", groups.rename, name="rename"),
    path("delete/", groups.delete, name="delete"),
    path("invitations", members.invite, name="invite"),
    path("invitations/<int:invitation_id>/withdraw", members.withdraw, name="withdraw"),
    path("members/<int:member_id>/role", members.set_role, name="set-role"),
    path("members/<int:member_id>/remove/", members.remove, name="remove-member"),
    path("assignments/new/", assignments.new, name="new-assignment"),
    path("assignments/<int:assignment_id>/", include(of_assignment)),
]
urlpatterns = [
    path("", groups.groups, name="all"),
    path("<int:group_id>/", include(of_group)),
]

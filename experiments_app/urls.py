from django.contrib.auth.views import LogoutView
from django.urls import include, path

from .api import site as api
from .guards.submissions import for_scripts
from .views import (
    accounts,
    archives,
    discussion,
    experiment,
    figures,
    findings,
    growth,
    home,
    new,
    offline,
    people,
    robot,
    run,
    sharing,
    transfer,
    workers,
)

RUN = "runs/<int:run_id>/"
ROBOT = RUN + "robots/<int:number>/"
TRANSFER = "transfers/<int:transfer_id>/"

# A share link reaches these too, under its own address.
reading = [
    path("", experiment.overview, name="overview"),
    path("findings/", findings.findings, name="findings"),
    path("findings/gallery", findings.gallery),
    path("findings/<str:name>", findings.findings_file, name="findings-file"),
    path("gallery/", figures.gallery, name="gallery-figure"),
    path("figure", for_scripts(figures.save)),
    path("definition/", experiment.definition, name="definition"),
    path("download/<str:name>", experiment.export_file, name="download"),
    path(RUN, run.run, name="run"),
    path(ROBOT, robot.robot, name="robot"),
    path(ROBOT + "data", robot.robot_data, name="robot-data"),
    path(ROBOT + "picture.svg", run.picture),
    path(ROBOT + "robot.<slug:suffix>", robot.robot_file, name="robot-file"),
    path(ROBOT + "filmstrip", figures.filmstrip),
    path(ROBOT + "ask", for_scripts(robot.ask), name="ask"),
    path("answers/<int:answer_id>", robot.answer, name="answer"),
    path("transfers/", transfer.latest, name="transfers"),
    path(TRANSFER, transfer.transfer, name="transfer"),
    path(TRANSFER + "replay", for_scripts(transfer.replay), name="transfer-replay"),
    path(TRANSFER + "tables/<str:name>", transfer.transfer_file),
    path("discussion", discussion.discussion, name="discussion"),
    path("offline.html", offline.offline, name="offline"),
]
members_only = [
    path("share/", sharing.share, name="share"),
    path("share/members", sharing.add_members, name="add-members"),
    path("share/members/<int:user_id>/role", sharing.set_role, name="set-role"),
    path("share/members/<int:user_id>/remove", sharing.remove_member, name="remove-member"),
    path("share/groups", sharing.share_with_group, name="share-with-group"),
    path("share/groups/<int:group_id>/remove", sharing.remove_group, name="remove-group"),
    path("share/links", sharing.create_link, name="create-link"),
    path("share/links/<int:link_id>/revoke", sharing.revoke_link, name="revoke-link"),
    path("notes/", discussion.notes, name="notes"),
    path("comments", discussion.comment, name="comment"),
    path("comments/<int:comment_id>/delete", discussion.delete_comment, name="delete-comment"),
    path("archive", archives.archive, name="archive"),
    path("act", experiment.act, name="act"),
    path(RUN + "act", experiment.act, name="act-on-run"),
    path("grow", growth.grow, name="grow"),
    path("transfers/new", transfer.new, name="new-transfer"),
    path(TRANSFER + "act", transfer.act, name="act-on-transfer"),
    path("rename", experiment.rename, name="rename"),
    path("delete/", experiment.delete, name="delete"),
    path("clone/", new.clone, name="clone"),
    path(ROBOT + "sequel/", new.sequel, name="sequel"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("new/", new.new, name="new"),
    path("new/file", new.open_file, name="open-file"),
    path("new/archive", archives.open_archive, name="open-archive"),
    path("new/estimate", for_scripts(new.estimate), name="estimate"),
    path("workers/", workers.workers, name="workers"),
    path("health", workers.health, name="health"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("join/<slug:token>/", accounts.join, name="join"),
    path("sign-up/", accounts.sign_up, name="sign-up"),
    path("password/", accounts.ChangePassword.as_view(), name="password"),
    path("reset/<uidb64>/<token>/", accounts.ResetPassword.as_view(), name="reset-password"),
    path("tokens/", accounts.tokens, name="tokens"),
    path("tokens/<int:token_id>/revoke", accounts.revoke_token, name="revoke-token"),
    path("people/", people.people, name="people"),
    path("people/invitations", people.invite, name="invite"),
    path("people/invitations/<int:invitation_id>/withdraw", people.withdraw, name="withdraw"),
    path("people/<int:user_id>/reset", people.reset_link, name="reset-link"),
    path("design/", include("experiments_app.views.design.urls")),
    path("groups/", include("experiments_app.views.groups.urls")),
    path("api/", api.urls),
    path("experiments/<int:experiment_id>/", include(([*reading, *members_only], "experiment"))),
    path("shared/<slug:token>/", include((reading, "shared"))),
]

from django.contrib.auth.views import LogoutView
from django.urls import include, path

from .views import accounts, experiment, findings, home, new, robot, run, workers

RUN = "runs/<int:run_id>/"
ROBOT = RUN + "robots/<int:number>/"

# A share link reaches these too, under its own address.
reading = [
    path("", experiment.overview, name="overview"),
    path("findings/", findings.findings, name="findings"),
    path("findings/gallery", findings.gallery),
    path("findings/<str:name>", findings.findings_file, name="findings-file"),
    path("definition/", experiment.definition, name="definition"),
    path("download/<str:name>", experiment.export_file, name="download"),
    path(RUN, run.run, name="run"),
    path(ROBOT, robot.robot, name="robot"),
    path(ROBOT + "data", robot.robot_data, name="robot-data"),
    path(ROBOT + "robot.<slug:suffix>", robot.robot_file, name="robot-file"),
    path(ROBOT + "ask", robot.ask, name="ask"),
    path("answers/<int:answer_id>", robot.answer, name="answer"),
]
members_only = [
    path("act", experiment.act, name="act"),
    path(RUN + "act", experiment.act, name="act-on-run"),
    path("grow", experiment.grow, name="grow"),
    path("rename", experiment.rename, name="rename"),
    path("delete/", experiment.delete, name="delete"),
    path("clone/", new.clone, name="clone"),
    path(ROBOT + "sequel/", new.sequel, name="sequel"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("new/", new.new, name="new"),
    path("new/file", new.open_file, name="open-file"),
    path("new/estimate", new.estimate, name="estimate"),
    path("workers/", workers.workers, name="workers"),
    path("health", workers.health, name="health"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("join/<slug:token>/", accounts.join, name="join"),
    path("experiments/<int:experiment_id>/", include(([*reading, *members_only], "experiment"))),
    path("shared/<slug:token>/", include((reading, "shared"))),
]

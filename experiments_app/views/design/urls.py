from django.urls import path

from ...guards.submissions import for_scripts
from . import calls, pages

app_name = "design"

ROBOT = "<int:experiment_id>/<int:run_id>/<int:number>"
DESIGN = "<int:design_id>/"

urlpatterns = [
    path("", pages.new, name="new"),
    path("saved/", pages.saved, name="saved"),
    path(f"from/{ROBOT}/body/", pages.of_robot, name="of-robot"),
    path("change", for_scripts(calls.change), name="change"),
    path("read", for_scripts(calls.read), name="read"),
    path("try", for_scripts(calls.try_out)),
    path("trials/<int:scratch_answer_id>", calls.trial, name="trial"),
    path(DESIGN, pages.design, name="design"),
    path(DESIGN + "robot.json", pages.robot_file, name="file"),
    path(DESIGN + "delete/", pages.delete, name="delete"),
    path(DESIGN + "experiments", for_scripts(calls.sequels)),
]

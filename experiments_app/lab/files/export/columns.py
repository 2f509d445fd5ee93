"""The files of an export, and their columns besides the metrics. docs/files.md describes them."""

NAMES = DEFINITION, RUNS, SAMPLES, INDIVIDUALS = (
    "definition.toml",
    "runs.csv",
    "samples.csv",
    "individuals.csv",
)

RUN = ("condition", "replicate")  # every table starts with these
RUN_COUNTERS = ("generations", "trials", "simulations")
RUN_FACTS = (*RUN, "seed", "status", *RUN_COUNTERS, "cpu_seconds")
ROBOT_FACTS = (*RUN, "number", "born", "died", "parents", "score")
ROBOT_TEXTS = ("note", "genome", "learned")  # after its metrics
SOFTWARE = "software"  # after a run's metrics; version 0.1.0 wrote none
SETTING = "setting_"  # last: a column for each setting in which conditions differ

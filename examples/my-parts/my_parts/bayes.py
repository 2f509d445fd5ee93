import optuna

from experiments_app.lab.parts import Learner, Search, setting

optuna.logging.set_verbosity(optuna.logging.WARNING)


class Bayes(Learner):
    title = "Bayesian optimisation (TPE)"
    packages = ("optuna",)  # runs record its version

    reach: float = setting(0.2, "Reach", "From the start, as a share of each range.", gt=0, le=1)

    def begin(self, space, rng):
        return Tpe(space, self.reach, seed=int(rng.integers(2**32)))

    def methods(self):
        return f"The learner was Optuna's TPE, within {self.reach:.0%} of each range of its start."


class Tpe(Search):
    def __init__(self, space, reach, seed):
        sampler = optuna.samplers.TPESampler(seed=seed)
        self.study = optuna.create_study(direction="maximize", sampler=sampler)
        self.box = {}
        for place, start in enumerate(space.start):
            far = reach * (space.high[place] - space.low[place])
            self.box[str(place)] = optuna.distributions.FloatDistribution(start - far, start + far)

    def ask(self):
        trial = self.study.ask(self.box)
        self.study.tell(trial, state=optuna.trial.TrialState.FAIL)  # `tell` adds what was tried
        return [trial.params[name] for name in self.box]

    def tell(self, candidate, score):
        if score is not None:
            params = dict(zip(self.box, candidate, strict=True))
            trial = optuna.create_trial(params=params, distributions=self.box, value=score)
            self.study.add_trial(trial)

from collections import Counter

from experiments_app.lab.parts import Selection, setting


class Niches(Selection):
    title = "Niches by size"

    niche_width: int = setting(3, "Niche width", "Sizes that compete.", unit="modules", ge=1, le=99)

    def survivors(self, pool, size, rng):
        """The best of each niche, then the second best of each, and so on."""
        scored = [place for place, robot in enumerate(pool) if robot.score is not None]
        rivals, ranks = Counter(), {}
        for place in sorted(scored, key=lambda place: -pool[place].score):
            niche = pool[place].metrics["size"] // self.niche_width
            ranks[place] = rivals[niche]
            rivals[niche] += 1
        return sorted(ranks, key=ranks.get)[:size] or range(size)

    def methods(self):
        return f"Robots competed for survival within size classes {self.niche_width} modules wide."

"""What Bongard et al. (2015) found."""

from ..claims import Paper

PAPER = Paper(
    citation=(
        "Bongard, Bernatskiy, Livingston, Livingston, Long and Smith (2015). Evolving Robot "
        "Morphology Facilitates the Evolution of Neural Modularity and Evolvability. GECCO 2015."
    ),
    doi="10.1145/2739480.2754750",
)

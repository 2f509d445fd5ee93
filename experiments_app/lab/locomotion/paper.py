"""What Miras et al. (2020) found."""

from ..claims import Paper

PAPER = Paper(
    citation="Miras, De Carlo, Akhatou and Eiben (2020). EvoApplications 2020, pp. 86–99.",
    doi="10.1007/978-3-030-43722-0_6",
)

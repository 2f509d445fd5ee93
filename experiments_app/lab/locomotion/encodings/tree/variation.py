"""Changes to a body's limbs. Each may give a body that does not fit, and is then drawn again."""

from ...body.modules import limb
from ...body.phenotype import Phenotype
from ..choosing import pick, pick_by_odds
from .draft import OPPOSITE, Change, Draft, Mount, on_a_core

_LIFTING, _SWINGING = (("hinge", 0), ("brick", 0)), (("hinge", 90), ("brick", 270))
# What can be added in one step, with its odds. The last is a leg with a hip and a knee.
BUDS = {
    on_a_core(_LIFTING[1]): 2,
    on_a_core(_LIFTING[0]): 2,
    on_a_core(_SWINGING[0]): 1,
    on_a_core(*_LIFTING): 3,
    on_a_core(*_SWINGING): 2,
    on_a_core(*_SWINGING, *_LIFTING): 2,
}
PAIRED = 0.6  # the chance that a new limb also grows, mirrored, in the opposite slot


def add(draft: Draft) -> None:
    if not (mounts := draft.free_mounts()):
        return
    bud, mount = pick_by_odds(BUDS, draft.rng), pick(mounts, draft.rng)
    draft.graft(bud, 1, mount, new=True)
    if _opposite(mount) in mounts and draft.rng.random() < PAIRED:
        draft.graft(bud, 1, _opposite(mount), mirrored=True, new=True)


def mirror(draft: Draft) -> None:
    """Add a limb's mirror image in the opposite slot."""
    mounts = draft.free_mounts()
    if lone := [root for root in draft.roots if _opposite(draft.mount_of(root)) in mounts]:
        root = pick(lone, draft.rng)
        draft.graft(draft.walker, root, _opposite(draft.mount_of(root)), mirrored=True, new=True)


def remove(draft: Draft) -> None:
    if draft.roots:
        draft.remove(pick(draft.roots, draft.rng))


def turn_limb(draft: Draft) -> None:
    if draft.roots:
        draft.roll(pick(draft.roots, draft.rng), pick((90, 180, 270), draft.rng))


def turn_hinge(draft: Draft) -> None:
    """From lifting to swinging or back. What hangs on it stays as it lies."""
    if draft.walker.hinges:
        hinge, degrees = pick(draft.walker.hinges, draft.rng), pick((90, 270), draft.rng)
        draft.roll(hinge, degrees)
        for index, module in enumerate(draft.walker.body):
            if module.parent == hinge:
                draft.roll(index, -degrees)


def swap(draft: Draft) -> None:
    """A limb changes places with another, or with an empty slot."""
    if not draft.roots:
        return
    body, root = draft.walker.body, pick(draft.roots, draft.rng)
    own = limb(body, root)
    others = {
        draft.mount_of(other): other
        for other in draft.roots
        if other not in own and root not in limb(body, other)
    }
    mounts = [*others, *(mount for mount in draft.free_mounts() if mount.parent not in own)]
    if mounts:
        draft.move(root, mount := pick(mounts, draft.rng))
        if mount in others:
            draft.move(others[mount], draft.mount_of(root))


def cross(draft: Draft, donor: Phenotype) -> None:
    """One of its limbs gives way to one of the donor's."""
    theirs = Draft(donor, draft.rng).roots
    if draft.roots and theirs:
        draft.remove(root := pick(draft.roots, draft.rng))
        draft.graft(donor, pick(theirs, draft.rng), draft.mount_of(root))


def _opposite(mount: Mount) -> Mount:
    return Mount(mount.parent, OPPOSITE[mount.slot])


FOUNDER_ODDS: dict[Change, int] = {add: 4, mirror: 1, turn_limb: 1}
ODDS: dict[Change, int] = {add: 6, mirror: 2, remove: 4, turn_limb: 2, turn_hinge: 2, swap: 4}

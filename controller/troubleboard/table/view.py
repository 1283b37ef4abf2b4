"""Everything that the table has to show. A view never changes, so any thread may read it."""

from collections.abc import Mapping

from msgspec import Struct

from troubleboard.config.settings import TableSettings
from troubleboard.config.times import FOREVER
from troubleboard.game.events import Event
from troubleboard.game.game import Game
from troubleboard.referee.faults import Fault, LinkCause, Outage
from troubleboard.referee.moments import Moments
from troubleboard.referee.pictures import Difference
from troubleboard.referee.pops import PopRefusal
from troubleboard.referee.referee import REFUSAL_SHOWN_MS, Referee
from troubleboard.rules import Colour, Move
from troubleboard.table import notices
from troubleboard.table.chooser import LastChoice, Menu
from troubleboard.table.coaching import Advice
from troubleboard.table.notices import Notice
from troubleboard.table.shown import ShownGame


class View(Struct, frozen=True, eq=False):
    game: Game | None
    history: tuple[Event, ...]
    settings: TableSettings
    advice: Advice
    is_saving: bool  # events have happened that `game` does not show yet
    awaits_store: bool  # the same, or a setting is on its way to a disk that has not failed
    is_settling: bool  # the pegs show a move, which will count once they have stood
    full: frozenset[str]
    owners: Mapping[str, Colour]
    fix: Difference | None
    unseen_places: Mapping[str, Colour]  # the faulty holes in which the fix wants a peg
    in_hand: Move | None
    victim: Colour | None
    disturbed: frozenset[str]
    to_check: frozenset[str]
    faults: tuple[Fault, ...]
    link_cause: LinkCause | None
    faulty_holes: frozenset[str]
    new_game: tuple[Colour, ...]
    lacking: tuple[Colour, ...]  # the partners that a set-up waits for
    alarms: int
    refusals: int
    last_refusal: PopRefusal | None
    refusing: bool  # the lights are answering a pop that did not roll
    has_set_aside: bool
    rolling: bool
    celebrating: bool
    held_since: int | None
    moments: Moments
    menu: Menu | None  # the chooser, while it is open
    chosen: LastChoice | None  # the last choice that was taken
    has_just_chosen: bool  # that choice is still news
    is_off: bool
    dims_at: int
    sleeps_at: int


def make_view(
    referee: Referee,
    shown: ShownGame,
    advice: Advice,
    *,
    has_set_aside: bool,
    menu: Menu | None,
    chosen: LastChoice | None,
    is_off: bool,
    touched_at: int,
    darkened_at: int | None,
    now: int,
) -> View:
    game, judgement, senses, fixes = shown.game, referee.judgement, referee.senses, referee.fixes
    faults, times = referee.health.faults, referee.settings.times
    # The judgement is of the referee's game, so it would give away any hidden event.
    may_judge = not shown.hidden and not senses.is_blind
    fix = judgement.fix if may_judge and fixes.shown_since is not None else None
    owners = game.owners if game else {}
    link = (Outage.LINK,) if referee.health.link_lost_to else ()
    storage = (Outage.STORAGE,) if shown.has_storage_failed else ()
    button = (Outage.BUTTON,) if referee.button_health.is_faulty else ()
    touched = senses.disturbed if fixes.is_checking else frozenset()
    # Doubts are shown once the hands have finished, and not to somebody who is in mid-capture.
    doubtful = referee.colours.doubtful if judgement.seen and not referee.colours.air else ()
    is_held = referee.button.held_since is not None
    idle_since = FOREVER if is_held else max(touched_at, referee.steady_since)
    sleeps_at = idle_since + times.sleep if times.sleep else FOREVER
    if darkened_at is not None and darkened_at >= idle_since:
        sleeps_at = min(sleeps_at, darkened_at)
    if game and advice.best and referee.settings.hints_for(game.turn) != "coach":
        advice = Advice(None, advice.chances)
    return View(
        game=game,
        history=shown.history if game else (),
        settings=referee.settings,
        advice=advice,
        is_saving=bool(shown.hidden),
        awaits_store=shown.waiting_since is not None,
        is_settling=bool(may_judge and judgement.seen and judgement.seen.events),
        full=senses.full,
        owners={**owners, **fix.picture.owners} if fix else owners,
        fix=fix,
        unseen_places=judgement.unseen_places(fix.picture) if fix else {},
        in_hand=judgement.hands.move if may_judge else None,
        victim=judgement.hands.victim if may_judge else None,
        disturbed=senses.disturbed,
        to_check=(senses.full & touched.union(doubtful)) - faults.ignored,
        faults=faults.one_for_each_name + button + link + storage,
        link_cause=referee.health.link_lost_to,
        faulty_holes=faults.suspected,
        new_game=judgement.new_game if may_judge else (),
        lacking=judgement.lacking if may_judge else (),
        alarms=fixes.alarms,
        refusals=referee.button.refusals,
        last_refusal=referee.button.last_refusal,
        refusing=now < referee.moments.refused + REFUSAL_SHOWN_MS,
        has_set_aside=has_set_aside,
        rolling=shown.hides_a_roll or now < referee.moments.rolled + times.tumble,
        celebrating=not shown.hidden and referee.is_celebrating(now),
        held_since=referee.button.held_since,
        moments=referee.moments,
        menu=menu,
        chosen=chosen,
        has_just_chosen=chosen is not None and now < chosen.stale_at,
        is_off=is_off,
        dims_at=idle_since + times.dim if times.dim else FOREVER,
        sleeps_at=chosen.at if is_off and chosen else sleeps_at,
    )


def notices_between(old: View, new: View) -> list[Notice]:
    found: list[Notice] = []
    if new.last_refusal:
        found += [notices.PopRefused(new.last_refusal)] * (new.refusals - old.refusals)
    if new.chosen and new.chosen != old.chosen:
        found.append(notices.ChoiceTaken(new.chosen.choice))
    if new.fix and (not old.fix or new.alarms != old.alarms):
        found.append(notices.FixShown(new.fix))
    elif old.fix and not new.fix:
        found.append(notices.FixCleared())
    if new.faults != old.faults:
        # A fault that only gains a detail, such as one good move, keeps its name and is no news.
        before, after = set(map(str, old.faults)), set(map(str, new.faults))
        found += [notices.FaultAppeared(fault) for fault in new.faults if str(fault) not in before]
        found += [notices.FaultCleared(fault) for fault in old.faults if str(fault) not in after]
    return found

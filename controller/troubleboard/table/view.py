"""Everything that the table has to show. A view never changes, so any thread may read it."""

from collections.abc import Mapping

from msgspec import Struct

from troubleboard.config.settings import TableSettings
from troubleboard.config.times import FOREVER
from troubleboard.game.events import Chose, Event, InLight, Seated
from troubleboard.game.game import Game
from troubleboard.referee.faults import Fault, LinkCause, Outage
from troubleboard.referee.next_game import NextGame
from troubleboard.referee.pictures import Difference
from troubleboard.referee.pops import Refusals
from troubleboard.referee.referee import Referee
from troubleboard.referee.timing import LastTimes
from troubleboard.referee.verdict import Verdict
from troubleboard.rules import Colour, Move, Position
from troubleboard.table import notices
from troubleboard.table.chooser import LastChoice, Menu, volume_steps
from troubleboard.table.coaching import Advice
from troubleboard.table.dome import Dome
from troubleboard.table.guests import Guests
from troubleboard.table.light_pegs import Journey, LightPegs, light_pegs_in
from troubleboard.table.notices import Notice
from troubleboard.table.series import Series
from troubleboard.table.shown import ShownGame


class View(Struct, frozen=True, eq=False):
    game: Game | None
    history: tuple[Event, ...]
    series: Series
    guests: Guests
    settings: TableSettings
    advice: Advice
    is_saving: bool  # events have happened that `game` does not show yet
    awaits_store: bool  # the same, or a setting is on its way to a disk that has not failed
    full: frozenset[str]
    owners: Mapping[str, Colour]
    verdict: Verdict
    next_game: NextGame
    in_light: tuple[Colour, ...]  # in the game, or else in one that is about to begin
    light_pegs: Mapping[str, Colour]
    offered: Move | None  # the move of a guest, or in light, that a pop would take
    walk: Journey | None  # of the light peg that is making its move
    steps: int  # those that it has taken
    runs: tuple[Journey, ...]  # of the light pegs that were last displaced
    faults: tuple[Fault, ...]
    link_cause: LinkCause | None
    faulty_holes: frozenset[str]
    alarms: int
    refusals: Refusals
    refusing: bool  # the lights are answering a pop that did not roll
    can_unmark: bool
    has_set_aside: bool
    rolling: bool
    celebrating: bool
    pressed_at: int | None  # when the last press of the dome began
    held_since: int | None
    is_holding: bool  # that press is too long for a quick pop
    last_at: LastTimes
    menu: Menu | None  # the chooser, while it is open
    chosen: LastChoice | None  # the last choice that was taken
    has_just_chosen: bool  # that choice is still news
    is_going_off: bool  # as soon as the peg that chose that is back
    is_off: bool
    dims_at: int
    sleeps_at: int

    @property
    def step(self) -> int:
        """The length of the history, less a computer's choice or a new name at its end."""
        step = len(self.history)
        while step and isinstance(self.history[step - 1], Chose | Seated | InLight):
            step -= 1
        return step

    @property
    def last_step(self) -> Event | None:
        return self.history[self.step - 1] if self.history else None

    @property
    def volume(self) -> float:
        """A muted board still voices its chooser, softly, or nobody could find the way back."""
        sound, is_choosing = self.settings.sound, self.menu or self.has_just_chosen
        return sound.limited_volume or (volume_steps(sound)[-2] if is_choosing else 0)

    @property
    def is_ready_for_guest(self) -> bool:
        """Whether the pegs are right and still, and no hand is at the dome or the chooser."""
        is_busy = self.menu or self.is_going_off or self.held_since is not None
        return self.verdict.is_at_rest and not is_busy

    @property
    def fix(self) -> Difference | None:
        return self.verdict.fix

    @property
    def mistake(self) -> Difference | None:
        """The fix, unless it only asks for a peg that a light one has captured."""
        return None if self.verdict.capture_by_light else self.verdict.fix


def make_view(
    referee: Referee,
    verdict: Verdict,
    dome: Dome,
    shown: ShownGame,
    advice: Advice,
    light: LightPegs,
    *,
    offered: Move | None,
    series: Series,
    guests: Guests,
    has_set_aside: bool,
    menu: Menu | None,
    chosen: LastChoice | None,
    is_going_off: bool,
    is_off: bool,
    idle_since: int,
    sleeps_at: int,
    now: int,
) -> View:
    game, faults, times = shown.game, referee.faults, referee.settings.times
    if shown.hidden:  # The verdict is on the referee's game, and would give away a hidden event.
        verdict = Verdict(to_check=verdict.to_check, new_doubts=verdict.new_doubts)
    owners, walk = game.real_owners if game else {}, light.walk[1] if light.walk else None
    if verdict.new_game and not (verdict.is_rematch or verdict.fix):
        colours, in_light, *_ = verdict.new_game
        light_pegs = light_pegs_in(Position.start(colours, verdict.new_pegs), in_light)
    else:  # The referee's game, or a peg that has landed would jump back until that is saved.
        light_pegs = light.standing(referee.game, now)
        in_light = tuple(c for c in game.in_light if c in game.position.colours) if game else ()
    link = (Outage.LINK,) if referee.health.link_lost_to else ()
    storage = (Outage.STORAGE,) if shown.has_storage_failed else ()
    button = (Outage.BUTTON,) if dome.is_faulty else ()
    due, held_since = referee.deadlines, dome.held_since
    if game and advice.best and referee.settings.hints_for(game.turn) != "coach":
        advice = Advice(None, advice.chances)
    return View(
        game=game,
        history=shown.history if game else (),
        series=series,
        guests=guests,
        settings=referee.settings,
        advice=advice,
        is_saving=bool(shown.hidden),
        awaits_store=shown.waiting_since is not None,
        full=referee.senses.full,
        owners={**owners, **verdict.fix.picture.owners} if verdict.fix else owners,
        verdict=verdict,
        next_game=referee.next_game,
        in_light=in_light,
        light_pegs=light_pegs,
        offered=offered,
        walk=walk,
        steps=walk.steps_by(now) if walk else 0,
        runs=light.runs,
        faults=faults.one_for_each_name + button + link + storage,
        link_cause=referee.health.link_lost_to,
        faulty_holes=faults.suspected,
        alarms=referee.alarms,
        refusals=referee.refusals,
        refusing=now < due.refusal_ends,
        can_unmark=referee.health.can_unmark,
        has_set_aside=has_set_aside,
        rolling=shown.hides_a_roll or now < due.die_shows,
        celebrating=not shown.hidden and now < due.celebration_ends,
        pressed_at=dome.presses[-1] if dome.presses else None,
        held_since=held_since,
        is_holding=now >= dome.holds_from,
        last_at=referee.last_at,
        menu=menu,
        chosen=chosen,
        has_just_chosen=chosen is not None and now < chosen.stale_at,
        is_going_off=is_going_off,
        is_off=is_off,
        dims_at=idle_since + times.dim if times.dim else FOREVER,
        sleeps_at=sleeps_at,
    )


def notices_between(old: View, new: View) -> list[Notice]:
    found: list[Notice] = []
    if reason := new.refusals.last:
        found += [notices.PopRefused(reason)] * (new.refusals.count - old.refusals.count)
    if new.chosen and new.chosen != old.chosen:
        found.append(notices.ChoiceTaken(new.chosen.choice))
    if new.mistake and (not old.mistake or new.alarms != old.alarms):
        found.append(notices.FixShown(new.mistake))
    elif old.mistake and not new.mistake:
        found.append(notices.FixCleared())
    for news in new.guests.news:
        if news not in old.guests.news:
            found.append(notices.GuestHeard(news.colour, news.kind))
    if new.faults != old.faults:
        # A fault that only gains a detail, such as one good move, keeps its name and is no news.
        before, after = set(map(str, old.faults)), set(map(str, new.faults))
        found += [notices.FaultAppeared(fault) for fault in new.faults if str(fault) not in before]
        found += [notices.FaultCleared(fault) for fault in old.faults if str(fault) not in after]
    return found

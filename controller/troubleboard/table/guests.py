"""The guests: people who play a seat from a browser. The table never knows their tokens.

Theory of operation. A guest is expected while their page is open, and from their invitation until
the next game begins. One who is expected takes their seat, in the next game or in the one under
way, and keeps it to the end of that game unless the invitation ends. So a guest who was invited
weeks ago holds up no game, and one who is lost in mid-game is still waited for.
"""

from collections.abc import Mapping
from typing import Final, Literal

from msgspec import Struct
from msgspec.structs import replace

from troubleboard.config.times import FOREVER
from troubleboard.game.events import Seated
from troubleboard.game.game import Game
from troubleboard.rules import COLOURS, Colour
from troubleboard.table.memory import Invited
from troubleboard.table.seats import Seats

CheerKind = Literal["hello", "luck", "bravo", "ouch"]

# For so long something is news, and its guest cannot cheer again.
NEWS_MS: Final = 6000


class GuestNews(Struct, frozen=True):
    colour: Colour
    kind: Literal["arrived", "lost", CheerKind]
    at: int

    @property
    def is_cheer(self) -> bool:
        return self.kind not in ("arrived", "lost")


class Guests(Struct, frozen=True):
    invited: dict[Colour, Invited] = {}
    here: frozenset[Colour] = frozenset()
    news: tuple[GuestNews, ...] = ()

    @property
    def expected(self) -> Mapping[Colour, str]:
        """With their names."""
        return {c: each.name for c, each in self.invited.items() if each.is_new or c in self.here}

    @property
    def deadline(self) -> int:
        return self.news[0].at + NEWS_MS if self.news else FOREVER

    def has_just_cheered(self, colour: Colour) -> bool:
        return any(each.is_cheer and each.colour == colour for each in self.news)

    def with_invited(self, colour: Colour, name: str) -> "Guests":
        return replace(self, invited=self.invited | {colour: Invited(name, is_new=True)})

    def after_roll_call(
        self, invited: frozenset[Colour], here: frozenset[Colour], now: int
    ) -> "Guests":
        """Nobody is said to be lost whose invitation has ended."""
        changed = (c for c in COLOURS if c in invited and c in here ^ self.here)
        told = [GuestNews(c, "arrived" if c in here else "lost", now) for c in changed]
        unchanged = invited.difference(news.colour for news in told)
        return Guests(
            {c: self.invited.get(c, Invited()) for c in COLOURS if c in invited},
            here & invited,
            (*(news for news in self.news if news.colour in unchanged), *told),
        )

    def after_cheer(self, colour: Colour, kind: CheerKind, now: int) -> "Guests":
        return replace(self, news=(*self.news, GuestNews(colour, kind, now)))

    def at(self, now: int) -> "Guests":
        return replace(self, news=tuple(each for each in self.news if now < each.at + NEWS_MS))

    def once_a_game_has_begun(self) -> "Guests":
        return replace(self, invited={c: Invited(each.name) for c, each in self.invited.items()})

    def seating_of(self, game: Game, usual: Seated) -> Seated:
        """A game's seats as they should now be. One that a guest gives up has its `usual` name."""
        seated, playing = game.seating, game.position.unfinished
        people = set(playing).difference(seated.computers)
        coming = people.intersection(self.expected).difference(seated.guests)
        going = set(playing).intersection(seated.guests).difference(self.invited)
        if game.phase == "over" or not (coming or going):
            return seated
        named = [c for c in COLOURS if c in coming | going and (c in going or self.expected[c])]
        seated = Seats(tuple(named), ()).reseated(game, usual.with_guests(self.expected))
        guests = coming.union(seated.guests) - going
        return replace(seated, guests=tuple(c for c in COLOURS if c in guests))

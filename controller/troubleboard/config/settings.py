"""Every setting, with its default."""

import dataclasses
import re
from functools import cached_property
from typing import Annotated, Final, Literal

from msgspec import Meta, Struct
from msgspec.structs import force_setattr, replace

from troubleboard.config.times import Times
from troubleboard.errors import InputError
from troubleboard.game.events import LEVEL_OR_OWN_PLAYER, Seated
from troubleboard.layout.wiring import (
    BUTTON_GPIO,
    CIRCUIT_BOARDS,
    LOAD_GPIO,
    MATRIX_COLUMN_GPIOS,
    MATRIX_ROW_GPIOS,
    PWM_LIGHTS_GPIO,
    REFERENCE,
    WS2812B_MA,
    Wiring,
)
from troubleboard.rules import COLOURS, DEFAULT, HOLES, Colour, HouseRules, parse_rules
from troubleboard.rules.holes import SEAT

Hints = Literal["none", "legal", "coach"]
Language = Literal["en", "pt-BR"]
Gpio = Annotated[int, Meta(ge=0, le=27)]
EightGpios = Annotated[tuple[Gpio, ...], Meta(min_length=8, max_length=8)]
PixelOrder = Literal[
    "GRB", "RGB", "BGR", "BRG", "GBR", "RBG", "GRBW", "RGBW", "BGRW", "BRGW", "GBRW", "RBGW"
]
Name = Annotated[str, Meta(max_length=24)]
Player = Annotated[str, Meta(pattern=rf"^human\Z|{LEVEL_OR_OWN_PLAYER}")]
OwnHints = Literal[Hints, ""]

NO_SENSORS: Final = "none"
BUILT_IN_THEMES: Final = ("default", "calm")

_SPI_PINS: Final = range(7, 12)
_I2C_PINS: Final = (2, 3)
_HOST_AND_PORT: Final = r"(?:([\w.-]{1,253})|\[([0-9a-fA-F:]+)\])(?::([0-9]{1,5}))?"
_PUBLIC_ADDRESS: Final = rf"(?a)https?://{_HOST_AND_PORT}(/[\w.~/-]{{0,200}})?"
_TOPIC: Final = r"[A-Za-z0-9_-]{1,64}(/[A-Za-z0-9_-]{1,64}){0,7}"


class SettingError(InputError):
    """A setting that does not exist, or a value that it cannot have."""


# The sections that bear on play.


class Look(Struct, frozen=True):
    brightness: Annotated[float, Meta(ge=0.02, le=1)] = 0.5
    gamma: Annotated[float, Meta(ge=1, le=3)] = 2.2
    budget_ma: Annotated[int, Meta(ge=150, le=5000)] = 900
    pixel_ma: Annotated[int, Meta(ge=5, le=100)] = WS2812B_MA  # one pixel's, at full white
    palette: Literal["standard", "colour-blind"] = "standard"
    theme: Annotated[str, Meta(max_length=1000)] = "default"  # a built-in one, or a folder
    hints: Hints = "legal"
    # The paint at each seat, clockwise from the one whose START is T0.
    colours: tuple[Colour, Colour, Colour, Colour] = ("red", "green", "blue", "yellow")

    def __post_init__(self) -> None:
        if len(set(self.colours)) != len(COLOURS):
            raise ValueError("colours must name red, green, blue and yellow once each")

    def paint(self, seat: Colour) -> Colour:
        return self.colours[SEAT[seat]]


class SoundSettings(Struct, frozen=True):
    volume: Annotated[float, Meta(ge=0, le=1)] = 0.75
    max_volume: Annotated[float, Meta(ge=0, le=1)] = 1.0
    voice: Literal["counting", "all", "help", "off"] = "all"
    language: Language = "en"

    @property
    def limited_volume(self) -> float:
        return min(self.volume, self.max_volume)


class Names(Struct, frozen=True):
    red: Name = ""
    green: Name = ""
    blue: Name = ""
    yellow: Name = ""


class Computers(Struct, frozen=True):
    red: Player = "human"
    green: Player = "human"
    blue: Player = "human"
    yellow: Player = "human"


class People(Struct, frozen=True):
    """Where people sit at a board with no sensors, which cannot tell by the Homes."""

    red: bool = True
    green: bool = False
    blue: bool = True
    yellow: bool = False


class SeatHints(Struct, frozen=True):
    """Each seat's own hints. An empty one follows `lights.hints`."""

    red: OwnHints = ""
    green: OwnHints = ""
    blue: OwnHints = ""
    yellow: OwnHints = ""


class TableSettings(Struct, frozen=True, dict=True):
    """The sections that bear on play, and that can change while a game goes on."""

    lights: Look = Look()
    times: Times = Times()
    rules: HouseRules = DEFAULT
    names: Names = Names()
    computers: Computers = Computers()
    hints: SeatHints = SeatHints()
    sound: SoundSettings = SoundSettings()
    people: People = People()

    def __post_init__(self) -> None:
        parse_rules(str(self.rules))  # Types alone do not check house rules that came as JSON.

    def hints_for(self, colour: Colour) -> Hints:
        own: OwnHints = getattr(self.hints, colour)
        return own or self.lights.hints

    @cached_property
    def coached(self) -> frozenset[Colour]:
        return frozenset(colour for colour in COLOURS if self.hints_for(colour) == "coach")

    @property
    def seating(self) -> Seated:
        """The seats of the next game."""
        return Seated(
            {c: name for c in COLOURS if (name := getattr(self.names, c))},
            {c: level for c in COLOURS if (level := getattr(self.computers, c)) != "human"},
        )


# The sections that describe the hardware and the network.


class BoardSettings(Struct, frozen=True):
    kind: Literal["gpio", "pico"] = "gpio"
    device: str = ""  # the Pico's serial port; empty to find it by its USB ID
    gpio: Literal["lgpio", "rpigpio"] = "lgpio"
    button_pin: Gpio = BUTTON_GPIO
    load_pin: Gpio = LOAD_GPIO
    light_driver: Literal["spi", "pwm"] = "spi"
    pwm_pin: Gpio = PWM_LIGHTS_GPIO
    pixel_order: PixelOrder = "GRB"
    spi_bit0: Literal[0x80, 0xC0, 0xE0] = 0xC0
    spi_bit1: Literal[0xF0, 0xF8, 0xFC] = 0xF0
    sensor_kind: str = "74hc165"
    mcp_chips: Annotated[int, Meta(ge=1, le=8)] = 5
    matrix_rows: EightGpios = MATRIX_ROW_GPIOS
    matrix_columns: EightGpios = MATRIX_COLUMN_GPIOS
    sensor_options: str = ""  # for a kind from another package

    def __post_init__(self) -> None:
        force_setattr(self, "sensor_kind", self.sensor_kind.lower())

    @property
    def is_chain(self) -> bool:
        return self.sensor_kind == "74hc165"

    def check(self) -> None:
        """Raise SettingError for settings that cannot go together."""
        if self.kind == "gpio":
            self.check_pins()
        elif not self.is_chain and self.sensor_kind != NO_SENSORS:
            remedy = f'set board.sensor_kind to "74hc165" or "{NO_SENSORS}"'
            raise SettingError("a Pico reads only 74HC165s", remedy)

    def check_pins(self) -> None:
        """Raise SettingError if two jobs are given the same pin."""
        wanted: dict[str, tuple[int, ...]] = {}
        users = dict.fromkeys(_SPI_PINS, "SPI")
        if self.is_chain:
            wanted["load_pin"] = (self.load_pin,)
        elif self.sensor_kind == "mcp23017":
            users |= dict.fromkeys(_I2C_PINS, "I2C")
        elif self.sensor_kind == "matrix":
            wanted |= {"matrix_rows": self.matrix_rows, "matrix_columns": self.matrix_columns}
        wanted["button_pin"] = (self.button_pin,)
        if self.light_driver == "pwm":
            wanted["pwm_pin"] = (self.pwm_pin,)
        for setting, pins in wanted.items():
            for pin in pins:
                if pin in users:
                    remedy = f"set board.{setting} to another pin"
                    raise SettingError(f"GPIO{pin} is taken by {users[pin]}", remedy)
                users[pin] = f"board.{setting}"


class WebSettings(Struct, frozen=True):
    host: str = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65535)] = 8765
    private: bool = False  # The unpaired may not even watch.
    guest_port: Annotated[int, Meta(ge=0, le=65535)] = 0  # 0 for none
    guest_url: str = ""  # the address at which a tunnel shows that port

    def __post_init__(self) -> None:
        if self.guest_url and not re.fullmatch(_PUBLIC_ADDRESS, self.guest_url):
            raise ValueError("write the tunnel's whole address, as in https://board.example.org")


class SpeakerSettings(Struct, frozen=True):
    alsa_device: str = ""  # empty for a Pi's USB speaker, or else ALSA's default
    piper_en: str = ""
    piper_pt_br: str = ""

    def piper_voice(self, language: Language) -> str:
        """The path of a voice's model, or nothing for the recorded voice."""
        return {"en": self.piper_en, "pt-BR": self.piper_pt_br}.get(language, "")


class MqttSettings(Struct, frozen=True):
    """These never reach the table, so no state or report can hold the password."""

    broker: str = ""  # empty for no MQTT
    user: str = ""
    password: str = ""
    tls: bool = False
    ca_file: str = ""
    topic: str = "troubleboard"
    discovery: str = "homeassistant"  # empty for none
    controls: bool = False

    def __post_init__(self) -> None:
        if self.broker and not (
            re.fullmatch(_HOST_AND_PORT, self.broker) and 0 < self.address[1] < 2**16
        ):
            raise ValueError("write only a host, or host:port, as in homeassistant.local:1883")
        for topic in (self.topic, self.discovery or self.topic):
            if not re.fullmatch(_TOPIC, topic):
                raise ValueError("use letters, digits, _ and -, with / between parts")

    def __repr__(self) -> str:
        return f"MqttSettings(broker={self.broker!r}, ...)"

    @property
    def is_encrypted(self) -> bool:
        return self.tls or bool(self.ca_file)

    @property
    def address(self) -> tuple[str, int]:
        parts = re.fullmatch(_HOST_AND_PORT, self.broker)
        assert parts is not None
        return parts[1] or parts[2], int(parts[3] or (8883 if self.is_encrypted else 1883))


class Config(TableSettings, frozen=True):
    board: BoardSettings = BoardSettings()
    wiring: Wiring = REFERENCE
    web: WebSettings = WebSettings()
    speaker: SpeakerSettings = SpeakerSettings()
    mqtt: MqttSettings = MqttSettings()

    @property
    def most_ma(self) -> int | None:
        """What the board lets its lights draw, if it is named or has a circuit board's sensors."""
        alike = (w for w in CIRCUIT_BOARDS.values() if w.sensors == self.wiring.sensors)
        limits = [self.wiring.most_ma, *(w.most_ma for w in alike if self.board.is_chain)]
        return next(filter(None, limits), None)

    @property
    def sensed_holes(self) -> tuple[str, ...]:
        return () if self.board.sensor_kind == NO_SENSORS else self.wiring.sensed_holes

    @property
    def has_sensors(self) -> bool:
        """Whether real pegs can be followed, which takes a sensor under every hole."""
        return len(self.sensed_holes) == len(HOLES)

    @property
    def without_sensors(self) -> "Config":
        board = replace(self.board, sensor_kind=NO_SENSORS)
        return replace(self, board=board, wiring=dataclasses.replace(self.wiring, sensors=()))

    @property
    def for_play(self) -> "Config":
        """The board as a game opens it. Unfinished sensors are left alone, so none can stop it."""
        return self if self.has_sensors else self.without_sensors

    @property
    def for_tools(self) -> "Config":
        """The board as doctor and selftest open it, with whatever sensors it has."""
        return self if self.sensed_holes else self.without_sensors

    @property
    def for_the_table(self) -> TableSettings:
        return TableSettings(*(getattr(self, name) for name in TableSettings.__struct_fields__))

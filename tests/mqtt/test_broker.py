"""The bridge, against a real Mosquitto."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from random import Random
from urllib.request import ProxyHandler, build_opener

import pytest

from support import model
from support.broker import MOSQUITTO, Broker, Home
from support.browser_table import VirtualTable
from support.fake_pi_system import trouble
from support.family import Family
from support.process import Sim, eventually
from support.situations import OFFERING
from troubleboard.config.settings import MqttSettings
from troubleboard.mqtt import bridge, connection
from troubleboard.rules import COLOURS
from troubleboard.service.doctor.checks import check_broker
from troubleboard.store.store import Store

pytestmark = pytest.mark.skipif(not MOSQUITTO, reason="needs Mosquitto: apt install mosquitto")

GAME = "position red=T5,H,H,H blue=T8,H,H,H turn=red"
CAPTURE = ("pop 3", "lift T8", "place BH4", "lift T5", "place T8", "wait 1s")
AVAILABILITY, NOTICES = "troubleboard/availability", "troubleboard/notices"
TURN, SWITCH = (
    f"homeassistant/{at}/config"
    for at in ("sensor/troubleboard/turn", "switch/troubleboard/lights")
)
PASSWORD = "hunter2-secret"


@pytest.fixture(autouse=True)
def _quick_retries(monkeypatch):
    monkeypatch.setattr(bridge, "FIRST_RETRY_SECONDS", 0.02)
    monkeypatch.setattr(bridge, "LONGEST_RETRY_SECONDS", 0.1)


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path) as broker:
        yield broker


@pytest.fixture
def home(broker):
    with Home(broker) as home:
        yield home


@contextmanager
def bridged_table(folder, broker, **settings):
    with VirtualTable(folder / "state") as table:
        table.act(GAME)
        with bridge.bridged(MqttSettings(broker.address, **settings), table):
            yield table


def state(home):
    return json.loads(home.last("troubleboard/state") or "{}")


def notices(home):
    return [json.loads(payload) for payload in home.on(NOTICES)]


def events(home, kind):
    return [json.loads(payload) for payload in home.on(f"troubleboard/event/{kind}")]


def test_a_whole_games_events_arrive_once_and_in_order(tmp_path, broker, home):
    with bridged_table(tmp_path, broker) as table:
        eventually(lambda: home.last(AVAILABILITY) == "online")
        table.act("rules pegs=2", "setup red green blue yellow")
        with table._lock:
            family = Family(table._replay, Random(3), list(COLOURS), model.DEFAULT | {"pegs": 2})
            family.roll_off()
            family.play_to_a_win()
        winners = table.state()["winners"]
        eventually(lambda: events(home, "win") and state(home)["winner"])
    history = Store(tmp_path / "state").history
    rolls = [(e.colour, e.die) for e in history if type(e).__name__ == "Rolled"]
    moves = [(e.colour, e.move) for e in history if type(e).__name__ == "Moved"]
    captures = [(colour, move.captures) for colour, move in moves if move.captures]
    assert (len(rolls) > 50, len(captures) > 1) == (True, True)
    assert [(e["colour"], e["die"]) for e in events(home, "roll")] == rolls
    assert [(e["colour"], e["victim"]) for e in events(home, "capture")] == captures
    assert events(home, "win") == [{"event_type": "win", "colours": winners}]
    assert state(home)["winner"] == winners[0]
    ids = [notice["id"] for notice in notices(home)]
    assert ids == list(range(ids[0], ids[0] + len(ids)))
    eventually(lambda: home.on(AVAILABILITY) == ["online", "offline"])


def test_a_move_in_light_is_told_as_any_other(tmp_path, broker, home):
    with bridged_table(tmp_path, broker) as table:
        eventually(lambda: home.last(AVAILABILITY) == "online")
        table.act(OFFERING, "wait 1s", "choose T9", "wait 4s")
        eventually(lambda: events(home, "capture"))
    assert events(home, "roll") == [{"event_type": "roll", "colour": "red", "die": 6}]
    assert events(home, "capture") == [
        {"event_type": "capture", "colour": "red", "victim": "blue", "hole": "T15"}
    ]
    assert [notice["event"] for notice in notices(home)][-3:] == ["rolled", "chose", "moved"]


@pytest.mark.parametrize("is_stale", [False, True])
def test_all_recovers_after_the_broker_is_killed(tmp_path, broker, monkeypatch, caplog, is_stale):
    with bridged_table(tmp_path, broker) as table:
        with Home(broker) as home:
            eventually(lambda: home.last(AVAILABILITY) == "online")
            table.act("pop 3")
            eventually(lambda: events(home, "roll"))
        broker.kill()
        eventually(lambda: "cannot be reached" in caplog.text)
        assert table.act(*CAPTURE[1:])["pegs"]["red"][0] == "T8"
        monkeypatch.setattr(bridge, "STALE_SECONDS", 0 if is_stale else 30)
        with table._lock:  # The bridge waits here, until the home has subscribed again.
            broker.start()
            home = Home(broker)
        with home:
            eventually(lambda: notices(home))
            monkeypatch.setattr(bridge, "STALE_SECONDS", 30)
            table.act("pop 2")
            eventually(lambda: events(home, "roll"))
            told = [notice["event"] for notice in notices(home)]
            assert told[-2:] == ["missed" if is_stale else "moved", "rolled"]
            assert [event["die"] for event in events(home, "roll")] == [2]
            assert len(events(home, "capture")) == (not is_stale)
            assert (home.last(AVAILABILITY), state(home)["turn"]) == ("online", "red")
            assert home.last(TURN)
    assert caplog.text.count("cannot be reached") == 1


@pytest.mark.posix
def test_a_frozen_broker_is_sent_little_and_then_catches_up(tmp_path, broker, home, monkeypatch):
    sent, publish = [], connection.Connection.publish

    def counting(self, *arguments, **options):
        publish(self, *arguments, **options)
        sent.append(self.unacknowledged)

    monkeypatch.setattr(connection.Connection, "publish", counting)
    with bridged_table(tmp_path, broker) as table:
        eventually(lambda: notices(home))
        broker.process.send_signal(signal.SIGSTOP)
        table.act(*[line for _ in range(60) for line in (GAME, "pop 3")])
        eventually(lambda: sent[-1] >= bridge.MOST_UNACKNOWLEDGED)
        broker.process.send_signal(signal.SIGCONT)
        eventually(lambda: len(events(home, "roll")) == 60)
    assert max(sent) <= 3 * bridge.MOST_UNACKNOWLEDGED + 2


def test_discovery_is_sent_again_when_home_assistant_is_born(tmp_path, broker, home):
    with bridged_table(tmp_path, broker):
        eventually(lambda: notices(home))
        home.publish("homeassistant/status", "offline")
        home.publish("homeassistant/status", "online")
        eventually(lambda: len(home.on(AVAILABILITY)) == 2)
        assert len(home.on(TURN)) == 2


@pytest.mark.parametrize("topics", [("a", "a"), ("a/b", "a_b")])
def test_two_boards_stay_connected_and_are_told_if_they_share_a_topic(
    tmp_path, broker, home, caplog, topics
):
    caplog.set_level("INFO")
    first, second = topics
    with bridged_table(tmp_path / "1", broker, topic=first) as one:
        eventually(lambda: home.on(f"{first}/notices"))
        with bridged_table(tmp_path / "2", broker, topic=second) as two:
            eventually(lambda: caplog.text.count("MQTT: connected") >= 2)
            for table, topic, die in ((one, first, 1), (two, second, 2)):
                table.act(f"pop {die}")
                eventually(lambda t=topic, d=die: f'"die":{d}' in str(home.on(f"{t}/event/roll")))
            warnings = 2 if first == second else 0
            eventually(lambda: caplog.text.count("its own mqtt.topic") == warnings)
    assert caplog.text.count("MQTT: connected") == 2
    turns = {each.topic for each in home.messages if each.topic.endswith("/turn/config")}
    assert len(turns) == len(set(topics))


def test_the_will_of_an_earlier_run_does_not_leave_it_offline(tmp_path, broker, home):
    with bridged_table(tmp_path, broker):
        eventually(lambda: home.last(AVAILABILITY) == "online")
        home.publish(AVAILABILITY, "offline", retain=True)
        eventually(lambda: home.on(AVAILABILITY) == ["online", "offline", "online"])


def test_a_home_sees_the_paint_and_the_faults(tmp_path, broker, home):
    with bridged_table(tmp_path, broker) as table:
        table.act("set lights.colours=yellow,red,green,blue", *CAPTURE, "ignore T20", "unplug")
        eventually(lambda: events(home, "capture") and "link" in state(home)["faults"])
    assert (state(home)["turn"], state(home)["faults"]) == ("green", "T20,link")
    assert events(home, "capture") == [
        {"event_type": "capture", "colour": "yellow", "victim": "green", "hole": "T8"}
    ]


def test_nothing_is_obeyed_unless_the_owner_allows_it(tmp_path, broker, home):
    with bridged_table(tmp_path, broker) as table:
        eventually(lambda: notices(home))
        home.publish("troubleboard/set/brightness", "1")
        home.publish("homeassistant/status", "online")
        eventually(lambda: len(home.on(SWITCH)) == 2)
        assert table.state()["settings"]["lights.brightness"] == "0.5"
    assert home.on(SWITCH) == ["", ""]


def test_the_controls_take_good_values_and_a_hand_wakes_the_lights(tmp_path, broker, home, caplog):
    home.publish("troubleboard/set/volume", "0", retain=True)
    with bridged_table(tmp_path, broker, controls=True) as table:
        eventually(lambda: notices(home))
        for bad in ("nan", "7", b"\xff\n", "1" * 100_000):
            caplog.clear()
            home.publish("troubleboard/set/brightness", bad)
            eventually(lambda: "set/brightness is ignored" in caplog.text)
        home.publish("troubleboard/set/computers.red", "os:abort")
        home.publish("troubleboard/set/brightness", "0.25")
        home.publish("troubleboard/set/lights", "OFF")
        eventually(lambda: state(home)["lights"] == "OFF")
        assert (state(home)["brightness"], state(home)["volume"]) == (0.25, 0.75)
        assert (table.act("wait 1min")["pixels"], table.state()["computers"]) == ({}, {})
        assert table.act("lift T5", "place T5")["pixels"]
        eventually(lambda: state(home)["lights"] == "ON")
        for word in ("OFF", "ON"):
            home.publish("troubleboard/set/lights", word)
            eventually(lambda word=word: state(home)["lights"] == word)


def test_a_killed_board_goes_offline_and_its_password_is_nowhere(tmp_path, broker, home):
    config = tmp_path / "config.toml"
    config.write_text(f'[mqtt]\nbroker = "{broker.address}"\nuser = "me"\npassword = "{PASSWORD}"')
    log = tmp_path / "log"
    with log.open("w") as file, Sim(tmp_path / "state", "--config", config, stderr=file) as sim:
        seen = json.dumps(sim.play(f"{GAME}\nset mqtt.password={PASSWORD}\npop 3"))
        eventually(lambda: events(home, "roll"))
        with build_opener(ProxyHandler({})).open(f"{sim.url}/api/report") as report:
            seen += report.read().decode()
    eventually(lambda: home.on(AVAILABILITY) == ["online", "offline"])
    assert "MQTT: connected" in log.read_text()
    files = b"".join(path.read_bytes() for path in (log, *(tmp_path / "state").iterdir()))
    assert PASSWORD not in f"{seen}{files}{[each.payload for each in home.messages]}"


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_tls_and_a_password_are_checked(tmp_path):
    key, certificate, users = (tmp_path / name for name in ("key.pem", "ca.pem", "users"))
    request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=broker"
    named = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(["openssl", *request.split(), *named], check=True, capture_output=True)
    subprocess.run(["mosquitto_passwd", "-b", "-c", users, "me", PASSWORD], check=True)
    options = f"certfile {certificate}\nkeyfile {key}\npassword_file {users}"
    with Broker(tmp_path, options) as broker:
        good = {"broker": broker.address, "user": "me", "password": PASSWORD}
        good["ca_file"] = str(certificate)
        settings = [f"--set=mqtt.{key}={word}" for key, word in good.items()]
        assert "lets us in" in trouble("doctor", "--sim", *settings).output
        for wrong, words in [
            ({"password": "hunter"}, "mqtt.password"),
            ({"ca_file": "", "tls": True}, "mqtt.ca_file"),
            ({"ca_file": os.devnull}, "mqtt.ca_file cannot be read"),
            ({"ca_file": ""}, "mqtt.tls"),
            ({"broker": f"localhost:{broker.port}"}, "the name in mqtt.broker"),
        ]:
            verdict = check_broker(MqttSettings(**good | wrong))
            assert (verdict.status, words in str(verdict)) == ("fail", True), verdict
            assert "hunter" not in str(verdict)


@pytest.mark.parametrize("answer", [b"HTTP/1.1 400 Bad Request\r\n" * 9, b"\x20\x02\x00\x77", b""])
def test_a_port_that_is_no_broker_is_explained(answer):
    with socket.create_server(("127.0.0.1", 0)) as server:

        def serve():
            with server.accept()[0] as line:
                line.recv(1000)
                line.sendall(answer)

        threading.Thread(target=serve).start()
        verdict = check_broker(MqttSettings(f"127.0.0.1:{server.getsockname()[1]}"))
    assert (verdict.status, "check mqtt" in verdict.remedy or "mqtt.broker" in verdict.remedy) == (
        "fail",
        True,
    )


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "paho.mqtt.client", None)
    assert "pip install '.[mqtt]'" in check_broker(MqttSettings("127.0.0.1:1")).remedy


def test_stopping_with_messages_on_their_way_misses_nothing(tmp_path, broker, home, monkeypatch):
    monkeypatch.setattr(connection.Connection, "_note_receipt", lambda *_: None)
    with bridged_table(tmp_path, broker, discovery=""):
        eventually(lambda: notices(home))
    eventually(lambda: home.last(AVAILABILITY) == "offline")
    assert [notice["event"] for notice in notices(home)] == ["started"]

import os
import re
import socket
import stat

import click
import ifaddr
import pytest
import segno
from click.testing import CliRunner

from support.browser_table import VirtualTable
from support.process import Sim
from troubleboard import files
from troubleboard.cli import _common, main
from troubleboard.web.pairing import KEY_FILE, is_key

ADAPTERS = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.4", "wlan0": "192.0.2.7"}


@pytest.fixture(autouse=True)
def adapters(monkeypatch):
    found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in ADAPTERS.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    monkeypatch.setattr(socket, "gethostname", lambda: "Kitchen")
    monkeypatch.setattr(_common, "default_config_file", lambda: None)
    return found


@pytest.fixture(autouse=True)
def _only_the_tests_own_boards_are_asked(monkeypatch):
    connect = socket.create_connection

    def refuse_the_usual_ports(address, *arguments, **options):
        if address[1] in (8080, 8765):
            raise ConnectionRefusedError
        return connect(address, *arguments, **options)

    monkeypatch.setattr(socket, "create_connection", refuse_the_usual_ports)


def pair(folder, *options, charset="utf-8"):
    where = ["--state-dir", str(folder)] if folder else []
    return CliRunner(charset).invoke(main, ["pair", *where, *options])


def links(result):
    assert result.exit_code == 0, result.output
    return re.findall(r"http://\S+", result.stdout)


def key_of(result):
    return links(result)[0].partition("#pair=")[2]


def test_the_links_name_the_home_network_and_the_configured_port(tmp_path):
    (tmp_path / "board.toml").write_text('[web]\nhost = "0.0.0.0"\nport = 8080\n')
    result = pair(tmp_path, "--config", str(tmp_path / "board.toml"))
    key = key_of(result)
    assert links(result) == [f"http://{n}:8080/#pair={key}" for n in ("192.0.2.7", "kitchen.local")]
    assert is_key(tmp_path, key)
    assert result.stderr.endswith("so the code has not been tried.\n")
    assert "not open" not in result.stderr


def test_with_no_network_the_link_has_the_name(tmp_path, adapters):
    del adapters[1:]
    assert [link.split(":")[1] for link in links(pair(tmp_path))] == ["//kitchen.local"]


def test_a_closed_page_is_pointed_out(tmp_path):
    assert "not open to the network" in pair(tmp_path).stderr


@pytest.mark.parametrize("charset", ["utf-8", "ascii"])
def test_the_drawing_is_the_code_of_the_link(tmp_path, charset):
    result = pair(tmp_path, charset=charset)
    lines = click.unstyle(result.stdout).partition("\nScan")[0].split("\n")
    if charset == "ascii":
        dark = [[cell == " " for cell in line[::2]] for line in lines]
    else:
        dark = [[cell in half for cell in line] for line in lines for half in (" ▄", " ▀")][:-1]
    code = segno.make_qr(links(result)[0], error="L")
    assert dark == [list(map(bool, row)) for row in code.matrix_iter()]


def test_the_key_stays_until_it_is_revoked(tmp_path):
    first = key_of(pair(tmp_path))
    assert key_of(pair(tmp_path)) == first
    second = key_of(pair(tmp_path, "--revoke"))
    assert (is_key(tmp_path, first), is_key(tmp_path, second)) == (False, True)
    assert [file.name for file in tmp_path.iterdir()] == [KEY_FILE]


@pytest.mark.parametrize("content", [b"", b"short", b"\xff" * 20])
def test_a_damaged_key_opens_nothing_and_is_replaced(tmp_path, content):
    (tmp_path / KEY_FILE).write_bytes(content)
    assert not is_key(tmp_path, content.decode("latin-1"))
    assert is_key(tmp_path, key_of(pair(tmp_path)))


@pytest.mark.posix
def test_under_sudo_the_key_belongs_to_the_folders_owner_alone(tmp_path):
    if os.geteuid() == 0:
        os.chown(tmp_path, 1234, 5678)
    folder = tmp_path / "new/state"
    pair(folder)
    (folder / KEY_FILE).chmod(0o644)
    pair(folder)
    key, owner = (folder / KEY_FILE).stat(), tmp_path.stat()
    assert (key.st_uid, key.st_gid) == (owner.st_uid, owner.st_gid)
    assert stat.S_IMODE(key.st_mode) == 0o600


def test_a_folder_that_is_closed_to_us_asks_for_sudo(tmp_path, monkeypatch):
    def refuse(**_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(files, "mkstemp", refuse)
    result = pair(tmp_path)
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.endswith("Permission denied; run this with sudo\n")


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """The default folders of a real board, and of the simulator."""
    monkeypatch.setattr(_common, "default_state_dir", lambda simulator: tmp_path / str(simulator))
    return tmp_path / "False", tmp_path / "True"


def controls(table, key):
    return table.post("new-game", headers={"Authorization": f"Bearer {key}"}).status == 200


def test_a_running_simulator_is_found_on_its_own_port(folders):
    with Sim(folders[1]) as sim:
        sim.state()
        result = pair(None, "--sim", "--revoke")
    assert f":{sim.port}/#pair=" in links(result)[0]
    assert "any browser on this computer may control" in result.stderr
    assert "unpaired" not in result.stdout
    assert "No running board was found" in pair(None, "--sim").stderr


@pytest.mark.parametrize("options", [["--sim"], []])
def test_the_command_that_is_printed_revokes_the_open_simulators_key(folders, options):
    with VirtualTable(folders[1], simulator=True, needs_pairing=True) as table:
        port = ["--port", str(table.port)]
        result = pair(None, *options, *port)
        assert (result.stderr, controls(table, key_of(result))) == ("", True)
        printed = result.stdout.partition("until: trouble pair")[2].split()
        assert printed == ["--sim", "--revoke"]
        assert "Every browser is unpaired." in pair(None, *printed, *port).stdout
        assert not controls(table, key_of(result))


def test_a_folder_that_the_running_board_does_not_use_is_left_alone(tmp_path):
    old = key_of(pair(tmp_path / "unused"))
    with VirtualTable(tmp_path / "used", needs_pairing=True) as table:
        result = pair(tmp_path / "unused", "--revoke", "--port", str(table.port))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "does not use" in result.stderr
    assert is_key(tmp_path / "unused", old)


def test_with_no_board_running_nobody_is_said_to_be_unpaired(tmp_path):
    result = pair(tmp_path, "--revoke")
    assert (result.exit_code, "nobody was unpaired" in result.stderr) == (1, True)
    pair(tmp_path)
    result = pair(tmp_path, "--revoke")
    assert result.stdout.startswith(f"The key in {tmp_path} is changed.")


def test_a_key_that_the_board_cannot_read_is_not_handed_out(tmp_path, monkeypatch):
    monkeypatch.setattr("troubleboard.web.pairing.is_key", lambda *_: False)
    with VirtualTable(tmp_path, needs_pairing=True) as table:
        result = pair(tmp_path, "--port", str(table.port))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "does not accept the key" in result.stderr

"""However the broker's password is mistyped, no error shows it."""

import shlex

import pytest

from support.fake_pi_system import trouble

SLIPS = [
    "mqtt.password:hunter2",
    "mqtt.password:hunter=2",
    "mqtt.password hunter2",
    "mqtt.password.hunter2=",
    "mqtt.passwordhunter2",
    "mqtt.passowrd:hunter2",
    "mqtt.pasword=hunter2",
    "password:hunter2",
    "mqtt.password=my hunter2",
    "mqtt.password=my hunter=2",
    "mqtt.tls=yes,mqtt.password=hunter2",
    "mqtt.broker=mqtt://me:hunter2@home",
    "broker:tcp://me:hunter2@home",
]


def assert_refused_in_secret(result):
    assert result.exit_code == 2, result.output
    assert "hunter" not in result.output.rpartition(".toml")[2]  # The path has the test's name.


@pytest.mark.parametrize("command", ["run", "replay"])
@pytest.mark.parametrize("slip", [*SLIPS, "mqtt.password= hunter2", "'mqtt.password hunter2'"])
def test_on_the_command_line(tmp_path, command, slip):
    rest = ["-"] if command == "replay" else ["--state-dir", tmp_path]
    assert_refused_in_secret(trouble(command, "--set", *shlex.split(slip), *rest))


@pytest.mark.parametrize(
    "line",
    [
        *(f"set {slip}" for slip in SLIPS),
        "set mqtt.password=hunter=2",
        "mqtt.password=hunter2",
        "set=mqtt.password=hunter2",
    ],
)
def test_in_a_script(tmp_path, line):
    (tmp_path / "script.txt").write_text(line)
    assert_refused_in_secret(trouble("replay", tmp_path / "script.txt"))


@pytest.mark.parametrize(
    "text",
    [
        "[mqtt]\npassword = hunter2",
        "[mqtt]\npasword = hunter2",
        "[mqt]\npasword = hunter2",
        "pw: hunter2",
        "[web]\npassword = hunter2",
        "[mqtt]\npassword = 'a'\npassword = 'hunter2'",
        '[mqtt]\npassword = "hunter2\\t"',
        "[mqtt]\n'password:hunter2' = ''",
        "[mqtt]\npassword-hunter2 = ''",
        "[mqtt]\nbroker = 'mqtt://me:hunter2@home'",
        "[mqtt]\nhost = me:hunter2@home",
    ],
)
def test_in_the_file(tmp_path, text):
    (tmp_path / "my.toml").write_text(text)
    assert_refused_in_secret(trouble("selftest", "--sim", "--config", tmp_path / "my.toml"))


def test_a_mistake_in_another_option_is_still_named():
    assert "'--port'" in trouble("sim", "--set", "mqtt.password=hunter2", "--port=x").output

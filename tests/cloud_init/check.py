"""check.py BOOT_PARTITION: real cloud-init reads a prepared card. .ci/card.sh runs this.

The partition is in a scratch root. No module is run but the boothook, so nothing else can change.
"""

import os
import shutil
import sys
from pathlib import Path

import yaml
from cloudinit import sources, stages, util, version
from cloudinit.config.modules import Modules

from support import imager
from support.fake_pi_commands import Commands


def boot(root):
    """As far as `cloud-init init --local` goes with what the card says."""
    shutil.rmtree(root / "run", ignore_errors=True)
    (root / "run").mkdir()
    init = stages.Init(ds_deps=[sources.DEP_FILESYSTEM])
    system = {
        "datasource_list": ["NoCloud"],
        "datasource": {"NoCloud": {"seedfrom": f"file://{root}/boot/firmware/", "fs_label": None}},
        "def_log_file": str(root / "cloud-init.log"),
        "syslog_fix_perms": [],
        "system_info": {
            "distro": "debian",
            "paths": {"cloud_dir": str(root / "cloud"), "run_dir": str(root / "run")},
        },
    }
    stages.fetch_base_config = lambda *_, **__: util.mergemanydict([system, util.get_builtin_cfg()])
    init.initialize()
    init.fetch()
    init.instancify()
    init.update()
    ran, _ = init.cloudify().run(
        "consume_data", init.consume_data, ["once-per-instance"], "once-per-instance"
    )
    if not ran:
        init.consume_data("always")
    return init


def main(partition):
    root = partition.parents[1]
    commands = Commands(root / "bin")
    os.environ.update(TROUBLE_ROOT=str(root), PATH=f"{commands.folder}:{os.environ['PATH']}")
    unit = root / "etc/systemd/system/trouble-card.service"

    init = boot(root)
    merged = Modules(init).cfg
    for key, value in yaml.safe_load(imager.USER_DATA).items():
        assert merged[key] == value, key
    assert init.datasource.network_config == yaml.safe_load(imager.NETWORK_CONFIG)
    assert commands.calls()[-1] == "systemctl start --no-block trouble-card.service"

    unit.write_text("")  # As a power cut may leave it, after cloud-init has marked its work done.
    boot(root)
    assert "boot.sh" in unit.read_text()
    assert len(commands.calls("systemctl start")) == 2
    print(f"cloud-init {version.version_string()} keeps Imager's settings, and runs our hook")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

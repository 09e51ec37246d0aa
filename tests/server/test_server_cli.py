"""The command line: flags, their twins, addresses and the subcommands."""

import json
import os
import re
import socket
import subprocess

import numpy as np
import pytest

from bare_client import metrics
from client_package import package
from daemon import PROGRAM, ROOT, Daemon
from fault_switches import LIBRARY


def skerry_command(*arguments, **env):
    return subprocess.run([PROGRAM, *map(str, arguments)], env={**os.environ, **env}, text=True,
                          capture_output=True, timeout=120)


def smoke(address, **env):
    result = subprocess.run([ROOT / "tests" / "smoke.sh", address], env={**os.environ, **env},
                            text=True, capture_output=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_curl_smoke_tests(skerry):
    smoke(skerry.url)


def test_version():
    assert re.fullmatch(r"skerry \d+\.\d+\.\d+\n", skerry_command("--version").stdout)


def test_the_manual_lists_every_flag():
    flags = set(re.findall(r"^  (--[a-z-]+) ", skerry_command("--help").stdout, re.M))
    manual = (ROOT / "docs" / "operating.md").read_text()
    assert "--max-body" in flags
    assert {flag for flag in flags if f"`{flag}`" not in manual} == set()


@pytest.mark.parametrize("arguments, env, named", [
    (["--max-bodies", "1"], {}, "--max-bodies"),
    (["frobnicate"], {}, "frobnicate"),
    (["--max-body"], {}, "--max-body needs a value"),
    (["--max-body", "lots"], {}, "'lots'"),
    (["--max-body", "-1"], {}, "--max-body"),
    (["--max-body=0"], {}, "--max-body"),
    (["--max-body", "5X"], {}, "--max-body"),
    (["--max-queue", "1.5"], {}, "--max-queue"),
    (["--max-pixels", "2G"], {}, "2147483647"),
    (["--timeout", "nan"], {}, "--timeout"),
    (["--timeout", "0"], {}, "--timeout"),
    (["--drain-delay", "-1"], {}, "--drain-delay"),
    (["--log-format", "xml"], {}, "text|json"),
    ([], {"SKERRY_MAX_EDGES": "many"}, "SKERRY_MAX_EDGES"),
    ([], {"SKERRY_PORTABLE": "maybe"}, "SKERRY_PORTABLE"),
    ([], {"SKERRY_TOKEN": ""}, "SKERRY_TOKEN is empty"),
    (["--token", "two words"], {}, "no spaces"),
    (["--token-file", "/dev/null"], {}, "token must be"),
    (["--token-file", "/no/such/file"], {}, "/no/such/file"),
    (["--token", "a", "--token-file", "b"], {}, "not both"),
])
def test_a_bad_setting_is_named(arguments, env, named):
    result = skerry_command(*arguments, **{"SKERRY_LISTEN": "127.0.0.1:0", **env})
    assert result.returncode == 2 and named in result.stderr


@pytest.mark.parametrize("address", ["8080", ":8080", "127.0.0.1:", "127.0.0.1:65536", "unix:",
                                     "unix:" + "x" * 200])
def test_a_bad_address_is_named(address):
    result = skerry_command("--listen", address)
    assert result.returncode == 1 and f"--listen {address}" in result.stderr


def test_a_flag_beats_its_twin():
    twins = {"SKERRY_MAX_QUEUE": "7", "SKERRY_MAX_MEMORY": "1G", "SKERRY_TIMEOUT": ""}
    with Daemon("--max-memory=1.5G", env=twins) as daemon:
        values = metrics(daemon)
    assert values["skerry_queue_limit"] == 7
    assert values["skerry_memory_limit_bytes"] == 3 << 29


def test_a_taken_port_is_reported(skerry):
    result = skerry_command("--listen", f"127.0.0.1:{skerry.port}")
    assert result.returncode == 1 and "in use" in result.stderr


def test_health(skerry):
    assert skerry_command("health", SKERRY_LISTEN=f"0.0.0.0:{skerry.port}").returncode == 0
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = skerry_command("health", "--listen", f"127.0.0.1:{closed.getsockname()[1]}")
    assert result.returncode == 1 and "refused" in result.stderr


def test_unix_socket_with_a_token(tmp_path):
    path = tmp_path / "s"
    with socket.socket(socket.AF_UNIX) as stale:
        stale.bind(str(path))
    with Daemon("--listen", f"unix:{path}", "--token", "sesame") as daemon:
        assert f"listening on unix:{path}" in daemon.log()
        assert skerry_command("--listen", f"unix:{path}").returncode == 1
        assert skerry_command("health", "--listen", f"unix:{path}").returncode == 0
        smoke(f"unix:{path}", SKERRY_TOKEN="sesame")
    assert not path.exists()


def test_a_socket_never_replaces_a_file(tmp_path):
    path = tmp_path / "precious"
    path.write_text("keep")
    assert skerry_command("--listen", f"unix:{path}").returncode == 1
    assert path.read_text() == "keep"


def test_devices_lists_the_one_in_use(skerry):
    name = skerry.label({"image": [[1]]}).json()["device"]
    result = skerry_command("devices")
    assert result.returncode == 0 and name in result.stdout


def test_software_is_announced_loudly(skerry):
    on_software = any('kind="software"' in name for name in metrics(skerry))
    assert ("NO GPU IN USE" in skerry.log()) == on_software


def test_gpu_never_falls_back_to_software():
    if "no usable GPU" not in skerry_command("devices").stdout:
        pytest.skip("this machine has a GPU")
    result = skerry_command("--listen", "127.0.0.1:0", "--device", "gpu")
    assert result.returncode == 1
    assert "Found device 0" in result.stderr and "SKERRY_DEVICE=auto" in result.stderr


def test_no_driver_is_explained():
    hidden = {"VK_ICD_FILENAMES": "/none.json", "VK_DRIVER_FILES": "/none.json"}
    assert skerry_command("devices", **hidden).returncode == 1
    result = skerry_command("--listen", "127.0.0.1:0", "--log-format", "json", **hidden)
    lines = [json.loads(line) for line in result.stderr.splitlines() if line.startswith("{")]
    assert result.returncode == 1 and lines[0]["level"] == "error"
    assert "VK_DRIVER_FILES" in lines[-1]["message"]


NVIDIA = ["dev/nvidiactl"]


@pytest.mark.parametrize("files, env, advice", [
    ([], {}, "sees no GPU"),
    (["dev/dri/renderD128"], {}, "newer Mesa"),
    (["dev/dxg", "dev/dri/renderD128"], {}, "WSL2"),
    (NVIDIA, {}, "no ICD file"),
    ([*NVIDIA, "usr/share/vulkan/icd.d/nvidia_icd.x86_64.json"], {}, "did not load"),
    (NVIDIA, {"NVIDIA_VISIBLE_DEVICES": "MIG-0123"}, "MIG slice"),
    ([*NVIDIA, "proc/driver/nvidia/capabilities/gpu0/mig/gi7"], {}, "MIG slice")])
def test_a_missing_gpu_is_diagnosed(faults, files, env, advice):
    for path in (faults.folder / name for name in files):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    said = skerry_command("devices", **{**faults.env, **env, "PRETEND_ROOT": str(faults.folder),
                                        "LD_PRELOAD": str(LIBRARY.with_name("libpretend_files.so"))}
                          ).stdout
    if "no usable GPU" not in said or "VK_DRIVER_FILES" in said:
        pytest.skip("this machine has a GPU, or the driver was chosen for it")
    assert advice in said


def test_after_the_warm_up_common_calls_compile_nothing(faults):
    mask = np.random.default_rng(0).random((512, 512)) < 0.5
    with Daemon("--warm-up", "on",
                env={**faults.env, "VULKAN_PIPELINES": str(faults.folder)}) as daemon:
        compiled = set(faults.folder.iterdir())
        with package.Client(daemon.url) as client:
            for options in {}, {"connectivity": 8}, {"fields": "labels,stats"}:
                client.label(mask, **options)
            client.label(mask.reshape(64, 64, 64))
        daemon.label(mask, output="npy").ok()
        daemon.label("source,target\n5,70\n").ok()
        assert compiled and set(faults.folder.iterdir()) == compiled

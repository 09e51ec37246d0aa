"""Sends a daemon mixed requests from many clients, a tenth of them malformed or abandoned.

Long jobs run beside them half of the time. It checks every answer against scipy's and watches the
daemon's memory. Then it sends SIGTERM under load, and checks that every accepted request is
answered. SKERRY_BIN names the program.
"""

from __future__ import annotations

import argparse
import multiprocessing
import os
import random
import signal
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parent.parent / "support"))

from bare_client import PATIENCE, Wire, metrics, wait_for_metric, wait_until  # noqa: E402
from daemon import Daemon  # noqa: E402
from fault_switches import Faults  # noqa: E402
from traffic import Client, Traffic  # noqa: E402

MIB = 1 << 20
# In a shorter run, pools and pipelines are still warming up, so growth is shown but not judged.
ENOUGH_TO_JUDGE_MEMORY = 20_000
# A leak never lets a round end level, where a pool or a driver's cache settles.
ROUND, MOST_ROUNDS, LEAST_LEAK = 300, 8, 1024

FORK = multiprocessing.get_context("fork")
taken = FORK.Value("q", 0)  # how many requests the clients of all processes have begun
failed = FORK.Event()


def take_requests(total: int) -> int:
    with taken.get_lock():
        count = 0 if failed.is_set() else min(total - taken.value, 1 + total // 10_000)
        taken.value += count
        return int(count)


def run_client(port: int, traffic: Traffic, seed: int, total: int) -> Counter[str]:
    client = Client(port, traffic, seed)
    kinds: Counter[str] = Counter()
    try:
        while count := take_requests(total):
            kinds.update(client.step() for _ in range(count))
    except BaseException:
        failed.set()
        raise
    client.close()
    return kinds


def run_long_jobs(port: int, traffic: Traffic, total: int) -> int:
    done = 0
    with Wire(port) as wire:
        while done < len(traffic.long_cases) or (taken.value < total and not failed.is_set()):
            case = traffic.long_cases[done % len(traffic.long_cases)]
            started = time.monotonic()
            case.check(case.send(wire).reply())
            time.sleep(min(time.monotonic() - started, 1))  # the others meet an idle device too
            done += 1
    return done


def run_clients(port: int, traffic: Traffic, seeds: range, total: int) -> Counter[str]:
    with ThreadPoolExecutor(len(seeds)) as threads:
        return sum(threads.map(lambda seed: run_client(port, traffic, seed, total), seeds),
                   Counter())


def sample_memory(daemon: Daemon, show: bool) -> float:
    # The kernel may evict the libraries' pages at any time, and that would hide a leak.
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    fields = dict(line.split(":", 1) for line in status.splitlines())
    resident = int(fields.get("RssAnon", fields["VmRSS"]).split()[0]) / 1024
    if show:
        values = metrics(daemon)
        staging, device = (
            (values[f"skerry_{pool}_used_bytes"] + values[f"skerry_{pool}_idle_bytes"]) / MIB
            for pool in ("staging", "device"))
        files = len(os.listdir(f"/proc/{daemon.process.pid}/fd"))
        print(f"{taken.value:9} {resident:13.1f} {staging:12.1f} {device:11.1f} {files:11}",
              flush=True)
    return resident


def judge_memory(samples: list[tuple[int, float]], total: int) -> None:
    second, last = ([size for done, size in samples if quarter <= 4 * done / total <= quarter + 1]
                    for quarter in (1, 3))
    if not second or not last:
        assert total < ENOUGH_TO_JUDGE_MEMORY, "too few samples of memory"
        return
    early, late = statistics.median(second), statistics.median(last)
    print(f"Median heap: {early:.1f} MiB in the second quarter, {late:.1f} in the last.")
    assert total < ENOUGH_TO_JUDGE_MEMORY or late - early < 4 + 0.03 * early, "memory grew"


def soak(daemon: Daemon, traffic: Traffic, options: argparse.Namespace) -> None:
    total, count = options.requests, min(options.processes, options.clients)
    first = options.seed * options.clients
    at_rest = metrics(daemon)
    samples = []
    started = time.monotonic()
    print(" requests      heap MiB  staging MiB  device MiB  open files", flush=True)
    with ProcessPoolExecutor(count + 1, FORK) as processes:
        long_jobs = processes.submit(run_long_jobs, daemon.port, traffic, total)
        runs = [processes.submit(run_clients, daemon.port, traffic,
                                 range(first + index, first + options.clients, count), total)
                for index in range(count)]
        shown = 0
        while wait(runs, timeout=0.25).not_done:
            show = taken.value >= shown * total / 10
            shown += show
            samples.append((taken.value, sample_memory(daemon, show)))
        kinds: Counter[str] = sum((run.result() for run in runs), Counter())
    seconds = time.monotonic() - started
    for name in ("skerry_jobs_in_flight", "skerry_memory_used_bytes", "skerry_staging_used_bytes",
                 "skerry_device_used_bytes"):
        wait_for_metric(daemon, name, at_rest[name])
    wait_for_metric(daemon, "skerry_connections", 1)
    sample_memory(daemon, show=True)
    assert sum(kinds.values()) == total
    print(f"{total} requests in {seconds:.0f} s beside {long_jobs.result()} long jobs, none wrong:",
          ", ".join(f"{number} {kind}" for kind, number in kinds.most_common()))
    judge_memory(samples, total)


def check_for_leaks(daemon: Daemon, traffic: Traffic) -> None:
    """The same requests in the same order need the same memory, so even a small leak shows."""
    def heap_after_a_round() -> float:
        client = Client(daemon.port, traffic, seed=-1)
        for _ in range(ROUND):
            client.step()
        client.close()
        wait_for_metric(daemon, "skerry_jobs_in_flight", 0)
        wait_for_metric(daemon, "skerry_connections", 1)
        return float(min(metrics(daemon)["skerry_heap_used_bytes"] for _ in range(3)))

    heap = heap_after_a_round()
    for _ in range(MOST_ROUNDS):
        before, heap = heap, heap_after_a_round()
        print(f"The heap grew by {heap - before:.0f} bytes in {ROUND} repeated requests.")
        # A fall proves nothing: memory that was held for a moment can outweigh a leak.
        if abs(heap - before) < LEAST_LEAK:
            return
    raise AssertionError("memory leaks")


def stop_under_load(daemon: Daemon, traffic: Traffic, clients: int) -> None:
    """Each client asks leave to send, so that it knows whether its request was accepted."""
    signalled = threading.Event()
    answers: list[bool] = []  # whether each came after the signal

    def keep_asking(seed: int) -> None:
        choose = random.Random(seed).choice
        for _ in range(10_000):
            case, accepted = choose(traffic.cases), False
            try:
                with Wire(daemon.port) as wire:
                    if not (accepted := wire.offer(case.path, len(case.body))):
                        wire.reply().problem(503)
                        return
                    case.check(wire.send(case.body).reply())
            except ConnectionError:
                assert signalled.is_set() and not accepted, "a request was lost"
                return
            answers.append(signalled.is_set())

    with ThreadPoolExecutor(clients) as threads:
        runs = [threads.submit(keep_asking, seed) for seed in range(clients)]
        wait_until(lambda: len(answers) >= 2 * clients or any(run.done() for run in runs))
        signalled.set()
        daemon.process.send_signal(signal.SIGTERM)
        for run in runs:
            run.result()
    assert daemon.process.wait(60) == 0 and any(answers)
    print(f"SIGTERM under load: {sum(answers)} accepted requests answered after it, none lost.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("requests", type=int, nargs="?", default=100_000)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--processes", type=int,
                        default=max(2, len(os.sched_getaffinity(0)) * 3 // 4))
    parser.add_argument("--side", type=int,
                        help="of the largest image (default: 1024 on a GPU, 256 on software)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--fault", action="append", default=[],
                        help="of the fault library, to have on throughout")
    parser.add_argument("--sanitized", action="store_true",
                        help="the daemon's heap is a sanitizer's, which it cannot measure")
    options = parser.parse_args()

    # A busy machine must not turn into timeouts.
    patience = [f"--{name}={PATIENCE}" for name in ("timeout", "client-timeout", "hang-timeout")]
    with (tempfile.TemporaryDirectory() as folder,
          Daemon("--poison-pools", *patience,
                 env=Faults(folder, *options.fault).env if options.fault else {}) as daemon):
        identity = next(name for name in metrics(daemon) if name.startswith("skerry_info"))
        print(identity)
        side = options.side or (256 if 'kind="software"' in identity else 1024)
        algorithms = [entry["name"] for entry in daemon.get("/algorithms").json()["algorithms"]
                      if entry["route"] == "/label" and "image" in entry["input"]]
        traffic = Traffic(options.seed, side, algorithms)
        soak(daemon, traffic, options)
        if not options.sanitized:
            check_for_leaks(daemon, traffic)
        stop_under_load(daemon, traffic, options.clients)


if __name__ == "__main__":
    main()

"""Loads `opening serve --rewards` with many clients, against a judge's server that only waits.

Each answer holds a number, and the higher one wins, so every reward can be checked. No request is
sent twice. The last line is JSON; it fails on a wrong reward or a request that was not served.
"""

import argparse
import http.client
import json
import os
import random
import re
import statistics
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

TOKEN = "a-token-for-the-benchmark"
DELAY_SECONDS = 0.5
JUDGEMENTS_AT_ONCE = 64
OUTAGE_SECONDS = 30


class SlowJudge(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        a, b = map(int, re.findall(rb"quality-(\d+)", body))
        time.sleep(DELAY_SECONDS)
        message = {"role": "assistant", "content": "A is better" if a > b else "B is better"}
        reply = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_: object) -> None:
        pass


def serve_as_judge(port: int) -> None:
    ThreadingHTTPServer.request_queue_size = 4 * JUDGEMENTS_AT_ONCE
    server = ThreadingHTTPServer(("127.0.0.1", port), SlowJudge)
    print(server.server_port, flush=True)
    server.serve_forever()


class JudgeProcess:
    """The judge's server, in a process that can be killed and started again on the same port."""

    def __init__(self) -> None:
        self.port = 0
        self.start()

    def start(self) -> None:
        command = [sys.executable, __file__, "-", "--as-judge", str(self.port)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE)
        assert self.process.stdout
        self.port = int(self.process.stdout.readline())

    def restart(self) -> None:
        self.process.kill()
        time.sleep(OUTAGE_SECONDS)
        self.start()


def start_server(binary: str, judge_port: int) -> tuple[subprocess.Popen[str], str]:
    flags = f"--base-url http://127.0.0.1:{judge_port}/v1 --concurrency {JUDGEMENTS_AT_ONCE}"
    command = [binary, *f"serve --rewards --port 0 --judge openai:slow {flags}".split()]
    environment = {**os.environ, "OPENING_TOKEN": TOKEN}
    server = subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True)
    assert server.stderr
    link = next(line for line in server.stderr if line.startswith("Organiser"))
    return server, link.split("/")[2]


def run_client(address: str, seed: int, candidates: int, deadline: float) -> int:
    """Asks until the deadline, and returns how many requests were served."""
    rng, connection, served = random.Random(seed), http.client.HTTPConnection(address), 0
    while time.monotonic() < deadline:
        qualities = rng.sample(range(10**9), candidates)
        answers = [
            f"An answer of quality-{quality}. " + "More text. " * 50 for quality in qualities
        ]
        body = json.dumps({"input": f"Question {seed}.{served}", "candidates": answers})
        connection.request("POST", f"/{TOKEN}/api/reward", body.encode())
        reply = connection.getresponse().read()
        right = [sorted(qualities).index(quality) / (candidates - 1) for quality in qualities]
        assert reply.startswith(b"{") and json.loads(reply)["rewards"] == right, reply
        served += 1
    return served


def resident_megabytes(process: int) -> float:
    pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
    return round(pages * os.sysconf("SC_PAGE_SIZE") / 1e6, 1)


def run_round(
    arguments: argparse.Namespace, address: str, process: int
) -> tuple[float, list[int], list[float]]:
    """The share of the ideal rate, each client's requests, and the memory after each tenth."""
    start = time.monotonic()
    settings = (arguments.candidates, start + arguments.seconds)
    with ThreadPoolExecutor(arguments.clients) as threads:
        clients = [
            threads.submit(run_client, address, seed, *settings)
            for seed in range(arguments.clients)
        ]
        memory = []
        for _ in range(10):
            time.sleep(arguments.seconds / 10)
            memory.append(resident_megabytes(process))
        served = [client.result() for client in clients]
    judgements = sum(served) * arguments.candidates * (arguments.candidates - 1)
    ideal_seconds = judgements * DELAY_SECONDS / JUDGEMENTS_AT_ONCE
    return ideal_seconds / (time.monotonic() - start), served, memory


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/compare server", description=__doc__)
    parser.add_argument("binary", help=argparse.SUPPRESS)
    parser.add_argument("--as-judge", type=int, help=argparse.SUPPRESS)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--candidates", type=int, default=2)
    parser.add_argument("--seconds", type=float, default=8)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--restart", action="store_true", help="kill the judge's server halfway")
    arguments = parser.parse_args()
    if arguments.as_judge is not None:
        return serve_as_judge(arguments.as_judge)

    judge = JudgeProcess()
    server, address = start_server(arguments.binary, judge.port)
    if arguments.restart:
        threading.Timer(arguments.seconds / 2, judge.restart).start()
    try:
        rounds = [run_round(arguments, address, server.pid) for _ in range(arguments.rounds)]
    finally:
        server.kill()
        judge.process.kill()
    _, served, memory = rounds[-1]
    result = {
        "share_of_ideal": statistics.median(share for share, _, _ in rounds),
        "requests": sum(served),
        "fewest_and_most_for_a_client": [min(served), max(served)],
        "resident_megabytes_by_tenth": memory,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()

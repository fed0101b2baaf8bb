"""Starts `llama-server` and Ollama with SmolVLM, on loopback."""

import os
import signal
import socket
import ssl
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

MODEL = "smolvlm"
STARTUP_SECONDS = 120
OLLAMA_TEMPLATE = (
    "<|im_start|>{{ range .Messages }}"
    '{{ if eq .Role "system" }}System{{ else }}User{{ end }}: {{ .Content }}<end_of_utterance>\n'
    "{{ end }}Assistant:"
)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def make_certificate(folder: Path) -> Path:
    """A certificate for 127.0.0.1 that nothing trusts yet. Its key is beside it."""
    certificate = folder / "server.pem"
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1"]
    command += ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"]
    command += ["-addext", "basicConstraints=critical,CA:FALSE"]
    command += ["-out", str(certificate), "-keyout", str(certificate.with_suffix(".key"))]
    subprocess.run(command, check=True, capture_output=True)
    return certificate


@contextmanager
def llama_server(weights: Path, port: int, certificate: Path | None = None) -> Iterator[str]:
    """The base URL of a server that lives as long as the context."""
    command = ["llama-server", "--host", "127.0.0.1", "--port", str(port), "--alias", MODEL]
    command += ["--model", str(weights / "model.gguf"), "--mmproj", str(weights / "projector.gguf")]
    command += ["--chat-template", "smolvlm", "--no-jinja", "--ctx-size", "4096", "--parallel", "1"]
    if certificate:
        command += ["--ssl-cert-file", str(certificate)]
        command += ["--ssl-key-file", str(certificate.with_suffix(".key"))]
    root = f"{'https' if certificate else 'http'}://127.0.0.1:{port}"
    with running(command, {}, f"{root}/health", certificate):
        yield f"{root}/v1"


@contextmanager
def ollama(weights: Path, home: Path) -> Iterator[str]:
    """The same for Ollama, with its default context of 4,096 tokens."""
    host = f"127.0.0.1:{free_port()}"
    settings = {"OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1", "HOME": str(home)}
    modelfile = home / "Modelfile"
    sources = "".join(f"FROM {weights / name}\n" for name in ["model.gguf", "projector.gguf"])
    modelfile.write_text(f'{sources}TEMPLATE """{OLLAMA_TEMPLATE}"""\n')
    with running(["ollama", "serve"], settings, f"http://{host}/api/version"):
        create = ["ollama", "create", MODEL, "--file", str(modelfile)]
        subprocess.run(create, env=os.environ | settings, check=True, capture_output=True)
        yield f"http://{host}/v1"


@contextmanager
def running(
    command: list[str], settings: dict[str, str], ready_url: str, certificate: Path | None = None
) -> Iterator[None]:
    trust = ssl.create_default_context(cafile=certificate)
    deadline = time.monotonic() + STARTUP_SECONDS
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, env=os.environ | settings, stdout=quiet, stderr=quiet, start_new_session=True
    ) as server:
        try:
            while not answers(ready_url, trust):
                if server.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"this did not start: {' '.join(command)}")
                time.sleep(0.2)
            yield
        finally:
            # As in a crash, with no time to finish a reply. The group holds Ollama's runners.
            if server.poll() is None:
                os.killpg(server.pid, signal.SIGKILL)


def answers(url: str, trust: ssl.SSLContext) -> bool:
    try:
        urllib.request.urlopen(url, context=trust, timeout=5).close()
    except OSError:
        return False
    return True

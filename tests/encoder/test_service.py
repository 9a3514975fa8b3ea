import os
import signal
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.services import wait_until
from tests.tiny_encoder import tiny_encoder  # noqa: F401
from vitrine.modeling.encoder import Encoder, server, service, wire
from vitrine.modeling.encoder.service import Client

PICTURE = np.random.default_rng(0).integers(0, 256, (40, 56, 3), np.uint8)


def listening(address):
    with socket.socket(socket.AF_UNIX) as connection:
        return connection.connect_ex(str(address.socket)) == 0


@pytest.fixture
def name(tiny_encoder):  # noqa: F811
    return tiny_encoder


@pytest.fixture
def serve(tmp_path):
    """Runs a server in a thread, which spares each test a process that imports PyTorch."""
    running = []

    def start(name, **options):
        instance = server.Server(name, tmp_path, wire.address_of(name, tmp_path), **options)
        instance.thread = threading.Thread(target=instance.run)
        instance.thread.start()
        running.append(instance)
        while instance.thread.is_alive() and not listening(instance.address):
            time.sleep(0.005)
        return instance

    yield start
    for instance in running:
        instance.stopping.set()
        instance.thread.join()


def test_many_callers_start_one_process_which_is_replaced_when_killed(name, tmp_path, monkeypatch):
    started = []
    popen = subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1])
    monkeypatch.setattr(service, "RESTART_SECONDS", 1)
    client = Client(name, tmp_path, wait=True)
    try:
        with ThreadPoolExecutor(3) as pool:
            answers = list(pool.map(lambda _: Client(name, tmp_path, wait=True).texts(["horse"]), range(3)))
        np.testing.assert_allclose(np.concatenate(answers), Encoder(name).texts(["horse"] * 3), atol=1e-2)
        wait_until(lambda: sum(process.poll() is None for process in started) == 1, "the others to give way")
        (survivor,) = [process for process in started if process.poll() is None]

        os.kill(survivor.pid, signal.SIGKILL)
        survivor.wait()
        assert Client(name, tmp_path).texts(["horse"]) is None
        assert started[-1] is not survivor
        wait_until(lambda: listening(client._where()), "the new process")
    finally:
        client.stop()
    assert started[-1].wait(30) == 0


def test_pictures_come_back_as_the_encoder_describes_them(name, serve, tmp_path):
    serve(name)
    regions = [{"labels": np.eye(8, dtype=np.uint8)}, None]
    answers = Client(name, tmp_path, wait=True).describe([PICTURE[:, ::-1]] * 2, regions)
    for answer, analysis in zip(answers, regions, strict=True):
        np.testing.assert_equal(answer, Encoder(name).describe([PICTURE[:, ::-1]], [analysis])[0])


def test_a_text_is_encoded_once_until_newer_ones_push_it_out(name, serve, tmp_path, monkeypatch):
    monkeypatch.setattr(server, "CACHED_TEXTS", 2)
    instance, client, encoded = serve(name), Client(name, tmp_path, wait=True), []
    assert client.ready()
    texts = instance.encoder.texts
    instance.encoder.texts = lambda batch: encoded.extend(batch) or texts(batch)

    first = client.texts(["horse", "ship", "Horse"])
    client.texts(["vase", "horse"])
    client.texts(["ship"])

    assert encoded == ["horse", "ship", "vase", "ship"]
    np.testing.assert_equal(first[0], first[2])


def test_visitors_do_not_wait_for_loading_but_commands_do(name, serve, tmp_path, monkeypatch):
    go = threading.Event()
    monkeypatch.setattr(server, "Encoder", lambda name: go.wait() and Encoder(name))
    serve(name)
    visitor = Client(name, tmp_path)
    assert visitor.texts(["horse"]) is None
    assert visitor.problem == "The encoder is loading."
    threading.Timer(0.1, go.set).start()
    assert Client(name, tmp_path, wait=True).texts(["horse"]).shape == (1, 32)


def test_a_busy_encoder_times_out_and_answers_later(name, serve, tmp_path, monkeypatch):
    instance = serve(name)
    instance.settled.wait()
    monkeypatch.setattr(service, "TIMEOUT_SECONDS", 0.05)
    with instance.turn:
        assert Client(name, tmp_path).texts(["horse"]) is None
        time.sleep(0.1)
    assert "horse" not in instance.cache
    assert Client(name, tmp_path, wait=True).texts(["horse"]) is not None


def test_a_failed_download_is_reported_and_tried_again_later(serve, tmp_path, monkeypatch):
    instance, client = serve("nobody/nothing"), Client("nobody/nothing", tmp_path, wait=True)
    assert client.describe([PICTURE], [None]) is None
    assert "nobody/nothing could not be loaded" in client.problem
    monkeypatch.setattr(server, "RETRY_SECONDS", 0)
    instance.thread.join(30)
    assert not instance.thread.is_alive()


def test_bad_requests_leave_it_serving(name, serve, tmp_path):
    instance, client = serve(name), Client(name, tmp_path, wait=True)
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(instance.address.socket))
        connection.sendall(b"not a message")
    assert client.describe([PICTURE.astype(np.float64)], [None]) is None
    assert client.texts(["horse"]) is not None
    assert client.problem == ""


def test_it_starts_although_a_client_was_just_looking_at_the_lock(name, serve, tmp_path, monkeypatch):
    claim, refusals = wire.Address.claim, [None]
    monkeypatch.setattr(wire.Address, "claim", lambda address: refusals.pop() if refusals else claim(address))
    assert listening(serve(name).address)


def test_it_exits_when_idle(name, serve):
    instance = serve(name, idle_seconds=0.05)
    instance.thread.join(30)
    assert not instance.thread.is_alive()
    assert not instance.address.socket.exists()


def test_another_encoder_or_installation_has_another_process(name, tmp_path):
    addresses = [
        wire.address_of(name, tmp_path),
        wire.address_of("a/b", tmp_path),
        wire.address_of(name, tmp_path / "x"),
    ]
    assert len(set(addresses)) == 3


def test_with_no_encoder_nothing_is_started(tmp_path):
    assert Client("none", tmp_path, wait=True).texts(["horse"]) is None
    assert not (tmp_path / "encoder.log").exists()

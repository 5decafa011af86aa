"""One writer at a time. The lock is a lease that its holder renews, so a dead holder's runs out."""

import json
import os
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from hemicycle.errors import HemicycleError
from hemicycle.layout import LEASES
from hemicycle.study.store.files import Store

LEASE_SECONDS = 120


@contextmanager
def lease(store: Store) -> Iterator[None]:
    """Each writer announces itself and then looks for others, so of two that start together, at most one goes on."""
    own = f"{uuid.uuid4().hex}.json"
    released = threading.Event()

    def renew() -> None:
        holder = {"host": socket.gethostname(), "pid": os.getpid(), "started": psutil.Process().create_time()}
        store.put(f"{LEASES}/{own}", json.dumps(holder | {"until": time.time() + LEASE_SECONDS}).encode())

    def keep_renewing() -> None:
        while not released.wait(LEASE_SECONDS / 6):
            with suppress(OSError):
                renew()

    renewer = threading.Thread(target=keep_renewing, daemon=True)
    renewer.start()
    try:
        _refuse_if_held(store, own)  # first too, so that a latecomer never makes the holder give way
        renew()
        _refuse_if_held(store, own)
        yield
    finally:
        released.set()
        renewer.join()
        store.remove(f"{LEASES}/{own}")


def _refuse_if_held(store: Store, own: str) -> None:
    for name in store.names_in(LEASES):
        if name != own and name.endswith(".json"):
            with suppress(FileNotFoundError, ValueError):
                holder = json.loads(store.get(f"{LEASES}/{name}"))
                if _is_alive(holder):
                    raise HemicycleError(
                        f"Process {holder['pid']} on {holder['host']} is writing to {store.location}. Try again "
                        f"when it ends; if it has died, its lease runs out within {LEASE_SECONDS} seconds."
                    )
            store.remove(f"{LEASES}/{name}")


def _is_alive(holder: dict) -> bool:
    if holder["host"] != socket.gethostname():
        return holder["until"] > time.time()
    try:
        process = psutil.Process(holder["pid"])
        return abs(process.create_time() - holder["started"]) < 2 and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False

import json
import socket
import subprocess
import sys
import time
from pathlib import Path

import hemicycle
import pyarrow as pa
import pytest
from hemicycle import HemicycleError
from hemicycle.study.store.files import Store, Writer
from hemicycle.study.store.lease import lease
from hemicycle.study.store.manifest import Manifest, commit, latest_manifest
from hemicycle.study.store.texts import read_texts, write_texts
from hypothesis import given
from hypothesis import strategies as st


@pytest.fixture
def store(tmp_path):
    return Store(str(tmp_path))


def test_a_manifest_appears_whole_or_not_at_all(store, monkeypatch):
    commit(store, Manifest(label="whole"))

    def fill_the_disk(path, data):
        with path.open("wb") as file:
            file.write(data[:20])
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        commit(store, latest_manifest(store))
    assert store.names_in("manifests") == ["00000001.json"]


def test_a_writer_that_was_overtaken_cannot_commit(store):
    commit(store, Manifest())
    with pytest.raises(HemicycleError, match="Another run"):
        commit(store, Manifest())


def test_a_later_format_is_refused(store):
    store.put("manifests/00000001.json", b'{"format": 99}')
    with pytest.raises(HemicycleError, match="format 99"):
        latest_manifest(store)


def test_a_second_writer_is_refused_until_the_first_ends(store):
    with lease(store), pytest.raises(HemicycleError, match="is writing"), lease(store):
        pass
    with lease(store):
        assert len(store.names_in("leases")) == 1


def test_a_dead_writers_lease_does_not_block(store):
    die = "import os, sys; from hemicycle.study.store import files, lease\n"
    die += "with lease.lease(files.Store(sys.argv[1])): os._exit(9)"
    subprocess.run([sys.executable, "-c", die, store.root], check=False)
    elsewhere = {"host": f"not-{socket.gethostname()}", "pid": 1, "until": time.time() - 1}
    store.put("leases/elsewhere.json", json.dumps(elsewhere).encode())
    assert len(store.names_in("leases")) == 2
    with lease(store):
        assert len(store.names_in("leases")) == 1


def test_a_folder_with_the_users_own_data_is_never_made_a_study(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/a.csv").write_text("text\nwords\n")
    with pytest.raises(HemicycleError, match="not a study"):
        hemicycle.run(tmp_path / "data", tmp_path)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.csv", "data"]


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 299))))
def test_any_texts_are_read_back_in_the_order_asked(wanted):
    out = Writer(Store("memory://texts"), "data/turns/key")
    files = [write_texts(out, part, pa.array([f"{part}/{row}" for row in range(300)])) for part in (0, 1)]
    pointers = pa.table(
        {
            "text_file": pa.array([files[part] for part, _ in wanted], pa.string()),
            "text_row": pa.array([row for _, row in wanted], pa.int64()),
        }
    )
    assert read_texts(out.store, pointers).to_pylist() == [f"{part}/{row}" for part, row in wanted]

"""A `Transfer` as files. Its tables are dense, so they are kept in half precision."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.study.store.files import Output, Store, Writer

if TYPE_CHECKING:
    from hemicycle.models.transfer.learning import Transfer

_PLAIN = {"compression": "none", "use_dictionary": False, "write_statistics": False}


def write_transfer(out: Writer, model: "Transfer", vocabulary: pa.Array) -> None:
    """`vocabulary` has the beginning of each row of the classifier's table."""
    out.write("classifier", pa.table({"start": vocabulary, "scores": _packed(model.table)}), **_PLAIN)
    rows = []
    for language, own in model.languages.items():
        known = np.flatnonzero(own.speeches_with).astype(np.int32)
        sizes = {"speeches": own.speeches, "sharpness": own.sharpness, "purity": model.purity, "usual": model.usual}
        arrays = {"known": known, "speeches_with": own.speeches_with[known].astype(np.int32), "stems": own.stems}
        rows.append({"language": language, **sizes, **arrays, "lifts": own.lifts.astype("<f2").tobytes()})
    out.write("mixtures", pa.Table.from_pylist(rows), **_PLAIN)


def read_transfer(store: Store, output: Output[Any], wanted: pa.Array) -> tuple["Transfer", pa.Array]:
    """The model on those of the `wanted` beginnings that it knows, and those."""
    from hemicycle.models.transfer.learning import Language, Transfer

    classifier, mixtures = (store.read(output.path(name)) for name in ("classifier", "mixtures"))
    is_kept = pc.is_in(classifier["start"], wanted).to_numpy()
    numbers, languages = (np.cumsum(is_kept) - 1).astype(np.int32), {}
    usual = mixtures["usual"][0].values.to_numpy()
    for row in range(len(mixtures)):
        known, counted, stems = (mixtures[name][row].values.to_numpy() for name in ("known", "speeches_with", "stems"))
        speeches_with = np.zeros(len(is_kept), np.int32)
        speeches_with[known] = counted
        lifts = np.frombuffer(mixtures["lifts"][row].as_buffer(), "<f2").reshape(-1, len(usual))[is_kept[stems]]
        language, speeches, sharpness = (mixtures[name][row].as_py() for name in ("language", "speeches", "sharpness"))
        own = speeches_with[is_kept], numbers[stems[is_kept[stems]]], lifts.astype(np.float32)
        languages[language] = Language(speeches, *own, sharpness)
    classifier = classifier.filter(is_kept)
    scores = classifier["scores"].combine_chunks()
    table = np.frombuffer(scores.buffers()[1] or b"", "<f2", len(scores) * len(usual)).reshape(-1, len(usual))
    model = Transfer(table.astype(np.float32), usual, mixtures["purity"][0].as_py(), languages)
    return model, classifier["start"].combine_chunks()


def _packed(table: np.ndarray) -> pa.Array:
    data = pa.py_buffer(table.astype("<f2"))
    return pa.Array.from_buffers(pa.binary(2 * table.shape[1]), len(table), [None, data])

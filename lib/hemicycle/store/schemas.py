"""The columns of every table that users read. docs/tables.md says what they mean."""

from typing import Any

import pyarrow as pa

_TYPES = {
    "int": pa.int64(),
    "float": pa.float64(),
    "bool": pa.bool_(),
    "date": pa.date32(),
    "list": pa.list_(pa.string()),
    "": pa.string(),
}


def _schema(columns: str) -> pa.Schema:
    """From `name` or `name:type`, separated by spaces."""
    return pa.schema([(name, _TYPES[kind]) for name, _, kind in (each.partition(":") for each in columns.split())])


_SPEECH = "speech_id date:date speaker_id speaker party role term debate language n_words:int"
# As stored: the text lies apart (see `texts`), and `delivery` numbers the run or update that brought the turn.
STORED_SPEECHES = _schema(f"{_SPEECH} source excluded window folder text_file text_row:int text_hash:int delivery:int")

SCHEMAS = {
    "speeches": _schema(f"{_SPEECH} text source excluded window"),
    "problems": _schema("kind subject detail turns:int"),
    "windows": _schema("window start:date end:date partial:bool speeches:int words:int tokens:int"),
    "model_selection": _schema("window k:int coherence:float error:float chosen:bool near_tie:bool coverage:float"),
    "window_topics": _schema("window window_topic_id terms:list coherence:float topic_id match:float share:float"),
    "topics": _schema("model topic_id label terms:list coherence:float share:float procedural:bool update:int"),
    "topic_words": _schema("model topic_id window word weight:float"),
    "speech_topics": _schema("model speech_id topic_id weight:float is_main:bool"),
}


def as_table(rows: Any, schema: pa.Schema) -> pa.Table:
    """From a pandas DataFrame, or from tuples in the schema's order."""
    if hasattr(rows, "columns"):
        columns = [rows[name] for name in schema.names]
    else:
        columns = list(zip(*rows, strict=True)) or [()] * len(schema)
    arrays = [pa.array(values if len(values) else [], field.type, from_pandas=True) for values, field in zip(columns, schema, strict=True)]
    return pa.table(arrays, schema=schema)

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
ATTRIBUTES = _schema("house sex born:int side minister:bool")  # of a speaker on the day; the user's own follow them
# As stored: the text lies apart (see `texts`), and `delivery` numbers the update that brought the turn.
_STORED = _schema(f"{_SPEECH} source excluded window folder text_file text_row:int text_hash:int delivery:int")
STORED_SPEECHES = pa.schema([*_STORED, *ATTRIBUTES])
# As stored: doubts come with a later stage, and are added as the table is read.
STORED_TOPICS = _schema("model topic_id label terms:list coherence:float share:float procedural:bool update:int")

SCHEMAS = {
    "speeches": pa.schema([*_schema(f"{_SPEECH} text source excluded window"), *ATTRIBUTES]),
    "problems": _schema("kind subject detail turns:int"),
    "windows": _schema("window start:date end:date partial:bool speeches:int words:int tokens:int"),
    "model_selection": _schema("window k:int coherence:float error:float chosen:bool near_tie:bool coverage:float"),
    "window_topics": _schema("window window_topic_id terms:list coherence:float topic_id match:float share:float"),
    "topics": STORED_TOPICS.append(pa.field("doubt", pa.string())),
    "topic_words": _schema("model topic_id window word weight:float"),
    "languages": _schema(
        "model language topics_from speeches:int words:int linked:int hidden:int agreement:float by_chance:float"
    ),
    "language_words": _schema("model topic_id language word weight:float"),
    "speech_topics": _schema("model speech_id topic_id weight:float is_main:bool"),
    "topic_map": _schema("model old_topic_id new_topic_id overlap:float"),
    "trends": _schema(
        "model topic_id period party share:float low:float high:float present:bool speeches:int words:float"
    ),
    "member_words": _schema("term speaker_id speaker party speeches:int words:int"),
    "party_words": _schema("term party members:int speeches:int words:int"),
    "links": _schema("model term speaker_id topic_id share:float"),
    "members": _schema(
        "model term speaker_id speaker party words:int degree:int community:int component:int topics:int house"
    ),
    "edges": _schema("model term source target weight:int"),
    "topic_edges": _schema("model term source target weight:int"),
    "networks": _schema(
        "model term nodes:int edges:int mean_degree:float modularity:float homophily:float null_mean:float "
        "null_sd:float p_value:float communities:int agreement:float components:int threshold:float house"
    ),
    "communities": _schema("model term community:int party members:int"),
    "degrees": _schema("model term kind degree:int count:int"),
    "party_degrees": _schema("model term party members:int mean_degree:float"),
    "lifetimes": _schema("topic_id first last windows:int mean_match:float"),
    "lineage": _schema("topic_id event window other_topic_id similarity:float"),
    "bursts": _schema("model topic_id period share:float baseline:float terms:list debates:list parties:list moved"),
    "panel": _schema(
        "model topic_id term speaker_id speaker party speeches:int words:float all_speeches:int all_words:int"
    ),
    "contest": _schema("window k:int model tc_w2v:float npmi:float diversity:float"),
    "robustness": _schema("model topic_id refits:int found:int recurrence:float overlap:float"),
    "homophily_checks": _schema(
        "model documents shares threshold:float term topics_a_member:float homophily:float p_value:float"
    ),
    "regression": _schema(
        "model topic_id variable level reference coefficient:float se:float ratio:float low:float high:float "
        "p_value:float"
    ),
}
# What none of the user's own columns may be called, since it would meet these in `speeches`, the tallies or the panel.
TAKEN_NAMES = {*STORED_SPEECHES.names, *SCHEMAS["panel"].names, "text", "year", "weight", "is_main", "topic_words"}


def own_names(speeches: pa.Table) -> list[str]:
    """The user's own columns in a table of `speeches`."""
    return [name for name in speeches.column_names if name not in TAKEN_NAMES]


def as_table(rows: Any, schema: pa.Schema) -> pa.Table:
    """From a pandas DataFrame, or from tuples in the schema's order."""
    if hasattr(rows, "columns"):
        columns = [rows[name] for name in schema.names]
    else:
        columns = list(zip(*rows, strict=True)) or [()] * len(schema)
    arrays = [
        pa.array(values if len(values) else [], field.type, from_pandas=True)
        for values, field in zip(columns, schema, strict=True)
    ]
    return pa.table(arrays, schema=schema)

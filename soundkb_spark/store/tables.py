"""The columns of every table. docs/tables.md says what they mean."""

import pyarrow as pa

TEXT, INT, LONG, REAL = pa.string(), pa.int32(), pa.int64(), pa.float64()
VECTOR = pa.list_(pa.float32())
SPAN = {"file": TEXT, "onset": REAL, "offset": REAL}


def columns(**types: pa.DataType) -> pa.Schema:
    return pa.schema(types.items())


SCHEMAS = {
    "shards": columns(
        path=TEXT, status=TEXT, error=TEXT, records=LONG, pages=LONG, bytes=LONG, skipped=pa.map_(TEXT, LONG),
        sightings=LONG, size=LONG, version=TEXT,
    ),
    "sightings": columns(sentence_id=LONG, shard=TEXT, page_id=TEXT, url=TEXT, source=TEXT, text=TEXT),
    "sentences": columns(sentence_id=LONG, text=TEXT, pages=LONG, sources=LONG, source=TEXT, page_id=TEXT, url=TEXT),
    "parses": columns(
        sentence_id=LONG, tokens=pa.list_(TEXT), offsets=pa.list_(INT), tags=pa.list_(TEXT), heads=pa.list_(INT),
        labels=pa.list_(TEXT),
    ),
    "mentions": columns(
        sentence_id=LONG, concept=TEXT, surface=TEXT, start=INT, end=INT, pattern=TEXT, trigger=TEXT, action=INT,
        maker=INT,
    ),
    "concepts": columns(
        concept=TEXT, forms=pa.list_(TEXT), mentions=LONG, support=LONG, score=REAL, is_sound=pa.bool_(), pattern=TEXT,
        key=TEXT,
    ),
    "patterns": columns(tags=TEXT, pattern=TEXT, mentions=LONG, phrases=LONG, example=TEXT),
    "paths": columns(
        sentence_id=LONG, concept=TEXT, relation=TEXT, object=TEXT, concept_start=INT, concept_end=INT,
        object_start=INT, object_end=INT, path=TEXT, score=REAL, context=TEXT,
    ),
    "path_counts": columns(relation=TEXT, path=TEXT, pairs=LONG, sentences=LONG, label=pa.bool_(), rank=INT),
    "relations": columns(
        concept=TEXT, relation=TEXT, object=TEXT, score=REAL, support=LONG, rank=INT, similar=pa.list_(TEXT),
    ),
    "evidence": columns(
        concept=TEXT, relation=TEXT, object=TEXT, rank=INT, sentence_id=LONG, text=TEXT, url=TEXT, page_id=TEXT,
        source=TEXT, path=TEXT, score=REAL, concept_chars=pa.list_(INT), object_chars=pa.list_(INT),
    ),
    "recordings": columns(
        file=TEXT, status=TEXT, error=TEXT, seconds=REAL, unheard=INT, detected=pa.bool_(), version=TEXT,
    ),
    "segments": columns(**SPAN, concept=TEXT, subconcept=TEXT, descriptor=VECTOR, leaf=INT, sounds=pa.list_(TEXT)),
    "subconcepts": columns(
        subconcept=TEXT, concept=TEXT, size=LONG, centroid=VECTOR, exemplars=pa.list_(pa.struct(SPAN.items())),
        suggestion=TEXT, cut=REAL,
    ),
    "trees": columns(concept=TEXT, left=INT, right=INT, distance=REAL, size=INT),
    "audio_model": columns(part=TEXT, name=TEXT, array=pa.binary()),
    "stretches": columns(**SPAN, concept=TEXT, confidence=REAL, descriptor=VECTOR),
    "detections": columns(**SPAN, concept=TEXT, subconcept=TEXT, confidence=REAL),
    "occurrences": columns(file=TEXT, subconcept=TEXT, weight=REAL),
}  # fmt: skip

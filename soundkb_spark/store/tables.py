"""The columns of every table. docs/tables.md says what they mean."""

import pyarrow as pa

TEXT, INT, LONG, REAL = pa.string(), pa.int32(), pa.int64(), pa.float64()
VECTOR = pa.list_(pa.float32())
SPAN = {"file": TEXT, "onset": REAL, "offset": REAL}


def columns(**types: pa.DataType) -> pa.Schema:
    return pa.schema(types.items())


def records(**types: pa.DataType) -> pa.DataType:
    return pa.list_(pa.struct(types.items()))


SCHEMAS = {
    "shards": columns(
        path=TEXT, status=TEXT, error=TEXT, records=LONG, pages=LONG, bytes=LONG, skipped=pa.map_(TEXT, LONG),
        sightings=LONG, size=LONG, version=TEXT,
    ),
    "sightings": columns(sentence_id=LONG, shard=TEXT, page_id=TEXT, url=TEXT, source=TEXT, text=TEXT),
    "contexts": columns(
        context_id=LONG, sentence_id=LONG, shard=TEXT, page_id=TEXT, url=TEXT, source=TEXT, heading=TEXT, before=TEXT,
        after=TEXT,
    ),
    "sentences": columns(sentence_id=LONG, text=TEXT, pages=LONG, sources=LONG, source=TEXT, page_id=TEXT, url=TEXT),
    "marks": columns(
        sentence_id=LONG, tokens=pa.list_(TEXT), offsets=pa.list_(INT), tags=pa.list_(TEXT),
        sounds=records(start=INT, end=INT, source_start=INT, source_end=INT, implied=pa.bool_(), score=REAL),
        places=records(token=INT, place=REAL, setting=REAL),
    ),
    "neighbours": columns(context_id=LONG, neighbour_id=LONG, part=TEXT, start=INT, end=INT),
    "parses": columns(
        sentence_id=LONG, tokens=pa.list_(TEXT), offsets=pa.list_(INT), tags=pa.list_(TEXT), heads=pa.list_(INT),
        labels=pa.list_(TEXT),
    ),
    "mentions": columns(
        sentence_id=LONG, concept=TEXT, surface=TEXT, start=INT, end=INT, pattern=TEXT, trigger=TEXT, action=INT,
        maker=INT, implied=pa.bool_(), score=REAL,
    ),
    "concepts": columns(
        concept=TEXT, forms=pa.list_(TEXT), mentions=LONG, support=LONG, score=REAL, is_sound=pa.bool_(), pattern=TEXT,
        key=TEXT, sound=TEXT, source=TEXT, action=TEXT,
    ),
    "sounds": columns(
        sound=TEXT, concepts=pa.list_(TEXT), source=TEXT, action=TEXT, category=pa.list_(TEXT), kind=TEXT, support=LONG,
        mentions=LONG,
    ),
    "patterns": columns(tags=TEXT, pattern=TEXT, mentions=LONG, phrases=LONG, example=TEXT),
    "paths": columns(
        sentence_id=LONG, concept=TEXT, relation=TEXT, object=TEXT, concept_start=INT, concept_end=INT,
        object_start=INT, object_end=INT, path=TEXT, score=REAL, context=TEXT, sureness=REAL, wording=TEXT,
    ),
    "placements": columns(
        context_id=LONG, sentence_id=LONG, scene=TEXT, score=REAL, passage=TEXT, scene_chars=pa.list_(INT),
        neighbour_id=LONG, neighbour_chars=pa.list_(INT), page_id=TEXT, url=TEXT, source=TEXT,
    ),
    "path_counts": columns(relation=TEXT, path=TEXT, pairs=LONG, sentences=LONG, label=pa.bool_(), rank=INT),
    "relations": columns(
        concept=TEXT, relation=TEXT, object=TEXT, score=REAL, support=LONG, rank=INT, similar=pa.list_(TEXT),
        basis=TEXT,
    ),
    "evidence": columns(
        concept=TEXT, relation=TEXT, object=TEXT, rank=INT, sentence_id=LONG, text=TEXT, url=TEXT, page_id=TEXT,
        source=TEXT, path=TEXT, score=REAL, concept_chars=pa.list_(INT), object_chars=pa.list_(INT), basis=TEXT,
        passage=TEXT,
    ),
    "recordings": columns(
        file=TEXT, status=TEXT, error=TEXT, seconds=REAL, unheard=INT, detected=pa.bool_(), version=TEXT,
    ),
    "segments": columns(**SPAN, concept=TEXT, subconcept=TEXT, descriptor=VECTOR, leaf=INT, sounds=pa.list_(TEXT)),
    "subconcepts": columns(
        subconcept=TEXT, concept=TEXT, size=LONG, centroid=VECTOR, exemplars=records(**SPAN),
        suggestion=TEXT, cut=REAL,
    ),
    "trees": columns(concept=TEXT, left=INT, right=INT, distance=REAL, size=INT),
    "audio_model": columns(part=TEXT, name=TEXT, array=pa.binary()),
    "stretches": columns(**SPAN, concept=TEXT, confidence=REAL, descriptor=VECTOR),
    "detections": columns(**SPAN, concept=TEXT, subconcept=TEXT, confidence=REAL),
    "occurrences": columns(file=TEXT, subconcept=TEXT, weight=REAL),
}  # fmt: skip

"""Whole commands, process start included. Those that read tables run on a made-up knowledge base of full size."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb
from timing import DATA, SOUNDKB, timed

from soundkb_spark.store.reader import Reader

EMPTY_SESSION = """
from soundkb_spark.session import spark_session
with spark_session() as spark:
    import sparknlp.base
    sparknlp.base.DocumentAssembler()
"""
CONCEPTS, FACTS, EVIDENCE = 1_000_000, 2_000_000, 3


def seconds(*args, runs: int = 1) -> float:
    command = list(map(str, args))
    return min(timed(subprocess.run, command, capture_output=True, check=True)[0] for _ in range(runs))


def show(name: str, *args, runs: int = 1) -> None:
    print(f"| `{name}` | {seconds(SOUNDKB, *args, runs=runs):.2f} |", flush=True)


def inflate(kb: Path) -> None:
    """Add a million concepts and their facts, sorted as a run sorts them. A query never opens `sentences`."""
    word = "translate(({} * 7919 % 1000003)::TEXT, '0123456789', 'bcdefghrst')"
    concept, other = (f"{word.format(f'(i % {CONCEPTS})')} || ' rumble'", f"{word.format('(i // 20)')} || ' rumble'")
    fact = f"""{concept} AS concept, if(i < 400000, 'found_in', 'co_occurs_with') AS relation,
        if(i < 400000, 'place' || i // 1000, {other}) AS object, random() AS score"""
    made_up = {
        "concepts": f"""SELECT {concept} AS concept, [concept] AS forms, 3::BIGINT AS mentions, 1 + i % 9 AS support,
            0.9::DOUBLE AS score, true AS is_sound, 'P5' AS pattern, concept[:-2] AS key FROM range({CONCEPTS}) t(i)""",
        "relations": f"""SELECT {fact}, 2::BIGINT AS support, (1 + i % 1000)::INT AS rank, []::TEXT[] AS "similar"
            FROM range({FACTS}) t(i)""",
        "evidence": f"""SELECT {fact}, k::INT AS rank, repeat(md5((i + k)::TEXT), 4) AS text, 'page' AS page_id,
            'prep_in()' AS path, [0, 4] AS concept_chars, [5, 9] AS object_chars
            FROM range({FACTS}) t(i), range(1, {EVIDENCE + 1}) u(k)""",
    }
    manifest = json.loads((kb / "manifest.json").read_text())
    for table, query in made_up.items():
        order = "key" if table == "concepts" else "relation, object"
        rows = f"FROM '{kb}/{table}/*.parquet' UNION ALL BY NAME ({query}) ORDER BY {order}"
        duckdb.execute(
            f"COPY ({rows}) TO '{kb}/{table}/large.pq' (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 30000)"
        )
        manifest["tables"][table]["files"] = ["large.pq"]
    (kb / "manifest.json").write_text(json.dumps(manifest))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        kb, audio, clips = Path(name, "kb"), Path(name, "audio"), DATA / "audio/esc50"
        print("| Command | Seconds |\n|---|---|")
        show("--help", "--help", runs=5)
        print(f"| an empty session with Spark NLP | {seconds(sys.executable, '-c', EMPTY_SESSION, runs=3):.2f} |")
        fastest = min(
            seconds(SOUNDKB, "run", "-o", folder) for folder in (Path(name, "first"), Path(name, "second"), kb)
        )
        print(f"| `run, on the sample` | {fastest:.2f} |")
        show("align, on the sample", "align", kb, DATA / "reference/audioset_ontology.json")
        inflate(kb)
        phrases = Reader(str(kb)).rows("SELECT concept FROM concepts LIMIT 10000", "concepts")
        Path(name, "phrases.txt").write_text("\n".join(row["concept"] for row in phrases))
        show("query scene, a million concepts", "query", kb, "scene", "forest", runs=5)
        show("query sound, a million concepts", "query", kb, "sound", "woodpeckers drumming", runs=5)
        show("report, a million concepts", "report", kb)
        show("export --to triples, two million facts", "export", kb, "--to", "triples", "-o", Path(name, "facts.csv"))
        show("classify, 10,000 phrases", "classify", Path(name, "phrases.txt"))
        labels = (clips / "meta.csv", "--label-column", "broad")
        show("audio discover, an hour of clips", "audio", "discover", *labels, "--audio", clips, "-o", audio)
        show("audio detect, an hour of clips", "audio", "detect", audio, clips)
        show("audio cut", "audio", "cut", audio, "--clusters", 5)
        show("audio search", "audio", "search", audio, "animals")

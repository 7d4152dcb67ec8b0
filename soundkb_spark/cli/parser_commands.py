"""`train parser` and `evaluate parser`."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from soundkb_spark.cli.options import (
    add_command,
    add_spark_options,
    new_path,
    positive,
    report_epochs,
    require_extra,
    start_spark,
)
from soundkb_spark.models.pretrained import MINI_LM


def add_train(trainers: Any) -> None:
    example = "soundkb train parser en_ewt-ud-train.conllu -o my-parser"
    parser = add_command(trainers, "parser", "train the tagger-parser on a treebank", example)
    parser.add_argument("treebank", type=Path, metavar="CONLLU")
    parser.add_argument("-o", "--output", type=new_path, required=True, metavar="DIR", help="for --pipeline")
    parser.add_argument("--stock", action="store_true", help="train Spark NLP's stock annotators instead")
    parser.add_argument("--epochs", type=positive, metavar="N", help="default: 14, or 5 with --stock")
    parser.add_argument("--encoder", default=MINI_LM, metavar="MODEL", help="a BERT model's name or folder")
    add_spark_options(parser)
    parser.set_defaults(run=train)


def add_evaluate(evaluators: Any) -> None:
    example = "soundkb evaluate parser en_ewt-ud-test.conllu"
    parser = add_command(evaluators, "parser", "score tags, UAS and LAS on a treebank's own tokens", example)
    parser.add_argument("treebank", type=Path, metavar="CONLLU")
    parser.add_argument("--pipeline", metavar="PATH", help="a saved Spark NLP pipeline, or a trained parser")
    parser.add_argument("--format", choices=["table", "json"], default="table")
    add_spark_options(parser)
    parser.set_defaults(run=evaluate)


def train(args: argparse.Namespace) -> None:
    from soundkb_spark.cli.progress import watch
    from soundkb_spark.syntax.treebank import read_treebank

    parses = read_treebank(args.treebank)
    if args.stock:
        from soundkb_spark.syntax.stock import train_stock

        with start_spark(args, with_nlp=True) as spark, watch("train", spark):
            train_stock(spark, parses, args.epochs or 5, args.output)
    else:
        require_extra("train")
        from soundkb_spark.syntax.training.trainer import train_parser

        report_epochs(train_parser(parses, args.encoder, args.epochs or 14, args.output))
    print(f"Saved. Use it with --pipeline {args.output}", file=sys.stderr)


def evaluate(args: argparse.Namespace) -> None:
    from soundkb_spark.cli.progress import watch
    from soundkb_spark.syntax import evaluation
    from soundkb_spark.syntax.treebank import read_treebank

    gold = read_treebank(args.treebank)
    with start_spark(args, with_nlp=True) as spark, watch("evaluate", spark):
        scores = evaluation.evaluate(spark, gold, args.pipeline)
    table = "\n".join(f"{name:<5}{score:6.2f}" for name, score in scores.items())
    print(json.dumps(scores) if args.format == "json" else table)

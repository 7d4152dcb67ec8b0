"""A torch module to a small ONNX file."""

import logging
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization

OPSET = 17  # Spark NLP's ONNX Runtime is 1.19


class _Samples(quantization.CalibrationDataReader):
    def __init__(self, batches: Iterable[torch.Tensor]) -> None:
        self._batches = iter(batches)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(({"input_ids": ids.numpy()} for ids in self._batches), None)


def export_int8(module: torch.nn.Module, batches: list[torch.Tensor], outputs: Mapping[str, int]) -> onnx.ModelProto:
    """The graph of a module that takes `input_ids`. `outputs` gives each output's number of leading free axes.

    Quantisation is static, calibrated on `batches`: a dynamic range would make a row's result depend on its batch.
    """
    free = {name: dict(enumerate(("rows", "pieces")[:axes])) for name, axes in {"input_ids": 2, **outputs}.items()}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        full, small = Path(folder, "full.onnx"), Path(folder, "small.onnx")
        torch.onnx.export(
            module.eval(),
            (batches[0],),
            full,
            input_names=["input_ids"],
            output_names=list(outputs),
            dynamic_axes=free,
            opset_version=OPSET,
            dynamo=False,
        )
        logging.disable(logging.WARNING)
        quantization.quantize_static(
            full,
            small,
            _Samples(batches),
            op_types_to_quantize=["MatMul"],
            nodes_to_quantize=_weight_products(onnx.load(full)),
            per_channel=True,
            reduce_range=True,  # without VNNI, products of full 8-bit weights overflow
            activation_type=quantization.QuantType.QUInt8,
            extra_options={"OpTypesToExcludeOutputQuantization": ["MatMul"], "DedicatedQDQPair": True},
        )
        logging.disable(logging.NOTSET)
        return onnx.load(small)


def _weight_products(model: onnx.ModelProto) -> list[str]:
    weights = {weight.name for weight in model.graph.initializer}
    return [node.name for node in model.graph.node if node.op_type == "MatMul" and node.input[1] in weights]

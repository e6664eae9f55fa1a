"""A .radmodel's network in PyTorch and in ONNX, for peers.py to time."""

import json
import zipfile
from pathlib import Path

import safetensors.torch
import torch
from onnx import TensorProto, helper, numpy_helper, save_model
from torch import Tensor, nn
from torch.nn import functional

Weights = dict[str, Tensor]


def describe(model: Path) -> dict:
    return json.loads(zipfile.ZipFile(model).read("model.json"))


def weights_of(model: Path) -> Weights:
    stored = safetensors.torch.load(zipfile.ZipFile(model).read("weights.safetensors"))
    return {
        name: tensor * stored[name + ".scale"][:, None] if tensor.dtype == torch.int8 else tensor
        for name, tensor in stored.items()
        if not name.endswith(".scale")
    }


def linear(w: Weights, name: str) -> nn.Linear:
    layer = nn.Linear(*reversed(w[name + ".weight"].shape), device="meta")
    layer.weight, layer.bias = nn.Parameter(w[name + ".weight"]), nn.Parameter(w[name + ".bias"])
    return layer


def norm(w: Weights, name: str, layer: nn.LayerNorm | nn.BatchNorm1d) -> nn.Module:
    layer.weight, layer.bias = nn.Parameter(w[name + ".gain"]), nn.Parameter(w[name + ".bias"])
    if isinstance(layer, nn.BatchNorm1d):
        layer.running_mean, layer.running_var = w[name + ".mean"], w[name + ".variance"]
    return layer


class Layer(nn.Module):
    def __init__(self, w: Weights, name: str, size: dict) -> None:
        super().__init__()
        self.heads = size["num_attention_heads"]
        self.query, self.key, self.value, self.mix, self.up, self.down = (
            linear(w, name + part) for part in ("query", "key", "value", "mix", "up", "down")
        )
        self.mix_norm, self.down_norm = (
            norm(w, name + part, nn.LayerNorm(size["hidden_size"], size["layer_norm_eps"])) for part in ("mix_norm", "down_norm")
        )
        self.dropout = nn.Dropout(0.1)

    def forward(self, x: Tensor, real: Tensor) -> Tensor:
        parts = (dense(x).unflatten(2, (self.heads, -1)).transpose(1, 2) for dense in (self.query, self.key, self.value))
        attended = functional.scaled_dot_product_attention(*parts, real[:, None, None]).transpose(1, 2).flatten(2)
        x = self.mix_norm(x + self.dropout(self.mix(attended)))
        return self.down_norm(x + self.dropout(self.down(functional.gelu(self.up(x)))))


class Head(nn.Module):
    def __init__(self, w: Weights, name: str, head: dict) -> None:
        super().__init__()
        self.project, self.context = linear(w, name + "project"), nn.Parameter(w[name + "context"])
        self.classify = nn.Sequential()
        for i, width in enumerate(head["inner"]):
            self.classify.extend([linear(w, f"{name}layer.{i}.dense"), norm(w, f"{name}layer.{i}.norm", nn.BatchNorm1d(width)), nn.ReLU()])
        self.classify.append(linear(w, name + "out"))

    def forward(self, x: Tensor, pooled: Tensor) -> Tensor:
        logits = (self.context @ self.project(x).tanh().transpose(1, 2)).masked_fill(~pooled[:, None], -1e4)
        return self.classify((logits.softmax(2) @ x).squeeze(1))


class Network(nn.Module):
    """One encoder with attention heads on its last layer. It takes ids and lengths, and gives logits."""

    def __init__(self, model: Path) -> None:
        super().__init__()
        w, described = weights_of(model), describe(model)
        size = described["encoders"][0]["size"]
        self.words, self.positions = w["encoders.0.words"], w["encoders.0.positions"]
        self.norm = norm(w, "encoders.0.norm", nn.LayerNorm(size["hidden_size"], size["layer_norm_eps"]))
        self.layers = nn.ModuleList(Layer(w, f"encoders.0.layer.{i}.", size) for i in range(size["num_hidden_layers"]))
        self.heads = nn.ModuleList(Head(w, f"heads.{i}.", c["head"]) for i, c in enumerate(described["categories"]))

    def forward(self, ids: Tensor, lengths: Tensor) -> Tensor:
        places = torch.arange(ids.shape[1])
        x = self.norm(self.words[ids] + self.positions[places])
        for layer in self.layers:
            x = layer(x, places < lengths[:, None])
        return torch.cat([head(x, places < lengths[:, None] - 1) for head in self.heads], 1)  # [SEP] is not pooled.


def write_onnx(model: Path, out: Path) -> None:
    """Write the graph in the fused operators that ONNX Runtime's own transformer optimiser aims for."""
    w, described = weights_of(model), describe(model)
    size, nodes, constants = described["encoders"][0]["size"], [], []
    fused = {"domain": "com.microsoft"}

    def op(kind: str, *inputs: str | Tensor, **attributes: object) -> str:
        names = [x if isinstance(x, str) else f"c{len(nodes)}_{i}" for i, x in enumerate(inputs)]
        constants.extend(numpy_helper.from_array(x.contiguous().numpy(), n) for x, n in zip(inputs, names) if isinstance(x, Tensor))
        nodes.append(helper.make_node(kind, names, [f"v{len(nodes)}"], name=f"n{len(nodes)}", **attributes))
        return nodes[-1].output[0]

    def product(x: str, name: str) -> str:
        return op("MatMul", x, w[name + ".weight"].T)

    def add_norm(x: str, inner: str, name: str) -> str:
        tensors = (w[name + part] for part in ("_norm.gain", "_norm.bias", ".bias"))
        return op("SkipLayerNormalization", product(inner, name), x, *tensors, epsilon=size["layer_norm_eps"], **fused)

    x = op("Add", op("Gather", w["encoders.0.words"], "ids"), op("Gather", w["encoders.0.positions"], "places"))
    x = op("LayerNormalization", x, w["encoders.0.norm.gain"], w["encoders.0.norm.bias"], epsilon=size["layer_norm_eps"])
    for i in range(size["num_hidden_layers"]):
        name = f"encoders.0.layer.{i}."
        weight, bias = (torch.cat([w[f"{name}{part}.{kind}"] for part in ("query", "key", "value")]) for kind in ("weight", "bias"))
        x = add_norm(x, op("Attention", x, weight.T, bias, "lengths", num_heads=size["num_attention_heads"], **fused), name + "mix")
        x = add_norm(x, op("BiasGelu", product(x, name + "up"), w[name + "up.bias"], **fused), name + "down")
    logits = []
    for i, category in enumerate(described["categories"]):
        name = f"heads.{i}."
        u = op("Tanh", op("Add", product(x, name + "project"), w[name + "project.bias"]))
        attention = op("Softmax", op("Add", op("FusedMatMul", w[name + "context"], u, transB=1, **fused), "hidden"))
        y = op("Flatten", op("MatMul", attention, x))
        for layer in (f"{name}layer.{j}." for j in range(len(category["head"]["inner"]))):
            y = op("Add", product(y, layer + "dense"), w[layer + "dense.bias"])
            y = op("Relu", op("BatchNormalization", y, *(w[layer + "norm." + part] for part in ("gain", "bias", "mean", "variance"))))
        logits.append(op("Add", product(y, name + "out"), w[name + "out.bias"]))
    result = helper.make_tensor_value_info(op("Concat", *logits, axis=1), TensorProto.FLOAT, ["rows", len(logits)])
    inputs = [
        helper.make_tensor_value_info("ids", TensorProto.INT32, ["rows", "tokens"]),
        helper.make_tensor_value_info("places", TensorProto.INT32, ["tokens"]),
        helper.make_tensor_value_info("lengths", TensorProto.INT32, ["rows"]),
        helper.make_tensor_value_info("hidden", TensorProto.FLOAT, ["rows", 1, "tokens"]),
    ]
    versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    save_model(helper.make_model(helper.make_graph(nodes, "radlabel", inputs, [result], constants), opset_imports=versions, ir_version=9), out)

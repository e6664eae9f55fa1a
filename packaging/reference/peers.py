"""Time RadLabel against PyTorch and ONNX Runtime, in turn, with the same weights, reports and threads.

    peers.py label MODEL.radmodel            from CSV to CSV, on reports of mixed length
    peers.py train MODEL.radmodel            one training step of 8 reports of 256 tokens
    peers.py reports MODEL.radmodel OUT.xlsx 120,000 different reports of about 128 tokens

Run it from a built checkout. Needs torch, onnx, onnxruntime, safetensors, tokenizers and openpyxl; RadLabel itself needs no Python.
"""

import copy
import csv
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import openpyxl
import torch
from onnxruntime.quantization import quantize_dynamic
from peer_network import Network, describe, write_onnx
from tokenizers import BertWordPieceTokenizer

ROOT = Path(__file__).parents[2]
THREADS = len(os.sched_getaffinity(0))
ROUNDS = 3
MIXED_REPORTS = 400
BATCH_TOKENS = (256, 512, 2048)  # Each peer is given whichever suits it best.

Predict = Callable[[np.ndarray, np.ndarray], np.ndarray]


def tokenizer_of(model: Path) -> BertWordPieceTokenizer:
    encoder = describe(model)["encoders"][0]
    vocabulary = {word: i for i, word in enumerate(encoder["vocabulary"])}
    return BertWordPieceTokenizer(vocabulary, lowercase=encoder.get("lowercase", False), strip_accents=encoder.get("strip_accents", False))


def made_up(model: Path, lengths: list[int]) -> Iterator[str]:
    """Join the corpus's findings at random, into reports within a few tokens of these lengths."""
    corpus = "".join(path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("resources/corpus/train/*.reports.txt")))
    sentences = re.findall(r"^/?findings[^|]*\|(.*)", corpus, re.MULTILINE)
    sizes = [len(e.ids) - 2 for e in tokenizer_of(model).encode_batch(sentences)]
    chance = random.Random(1)
    for length in lengths:
        chosen, room = [], length - 2
        while room > 5:
            if sizes[i := chance.randrange(len(sentences))] <= room + 5:
                chosen, room = [*chosen, sentences[i]], room - sizes[i]
        yield "FINDINGS: " + " ".join(chosen)


def reports(model: Path, out: Path) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(["id", "report"])
    for row in enumerate(made_up(model, [126] * 120_000)):
        sheet.append(row)
    book.save(out)


def pytorch(model: Path, int8: bool) -> Predict:
    network = Network(model).eval()
    if int8:
        network = torch.ao.quantization.quantize_dynamic(network, {torch.nn.Linear}, inplace=True)
    return torch.inference_mode()(lambda ids, lengths: network(torch.from_numpy(ids), torch.from_numpy(lengths)).numpy())


def runtime(graph: Path) -> Predict:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    session = onnxruntime.InferenceSession(graph, options)

    def predict(ids: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        places = np.arange(ids.shape[1], dtype=np.int32)
        hidden = np.where(places < lengths[:, None, None] - 1, 0, -1e4).astype(np.float32)
        return session.run(None, {"ids": ids, "places": places, "lengths": lengths, "hidden": hidden})[0]

    return predict


def label_with(predict: Predict, model: Path, source: Path, out: Path, batch_tokens: int, every: int = 1) -> None:
    categories = describe(model)["categories"]
    with source.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[1::every]
    ids = [e.ids for e in tokenizer_of(model).encode_batch([row[1] for row in rows])]
    waiting = sorted(range(len(ids)), key=lambda i: -len(ids[i]))
    while waiting:
        longest = len(ids[waiting[0]])
        batch, waiting = waiting[: (n := max(batch_tokens // longest, 1))], waiting[n:]
        padded = np.array([ids[i] + [0] * (longest - len(ids[i])) for i in batch], np.int32)
        for i, logits in zip(batch, predict(padded, np.array([len(ids[i]) for i in batch], np.int32))):
            rows[i] += [1 / (1 + np.exp(-c["head"]["slope"] * z - c["head"]["offset"])) for c, z in zip(categories, logits)]
    with out.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["id", "report", *(c["name"] + "_score" for c in categories)], *rows])


def seconds(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def scores_in(path: Path) -> np.ndarray:
    """Leave out abnormal, which RadLabel raises to the score of what implies it. A withheld report has no scores."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return np.array([[float(row[n] or "nan") for n in row if n.endswith("_score") and n != "abnormal_score"] for row in csv.DictReader(file)])


def label(model: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, chance = Path(name), random.Random(2)
        source, out = folder / "in.csv", folder / "out.csv"
        lengths = [int(min(max(chance.lognormvariate(4.7, 0.6), 16), 500)) for _ in range(MIXED_REPORTS)]
        with source.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "report"), *enumerate(made_up(model, lengths))])
        write_onnx(model, folder / "float32.onnx")
        quantize_dynamic(folder / "float32.onnx", folder / "int8.onnx", op_types_to_quantize=["MatMul", "Attention"],
                         extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT})
        peers: dict[str, Callable[[], Predict]] = {
            "PyTorch float32": lambda: pytorch(model, False),
            "PyTorch int8": lambda: pytorch(model, True),
            "ONNX Runtime float32": lambda: runtime(folder / "float32.onnx"),
            "ONNX Runtime int8": lambda: runtime(folder / "int8.onnx"),
        }

        def ready(load: Callable[[], Predict]) -> Callable[[], None]:
            predict = load()
            label_with(predict, model, source, out, BATCH_TOKENS[0], 40)
            best = min(BATCH_TOKENS, key=lambda n: seconds(lambda: label_with(predict, model, source, out, n, 10)))
            return lambda: label_with(load(), model, source, out, best)

        # With heading rules for its sections, RadLabel reads every word, as the peers do.
        command = [ROOT / "bin/radlabel-cli", "label", source, "-o", out, "--model", model, "--device", "cpu", "--method", "rules"]
        runs = {name: ready(load) for name, load in peers.items()} | {"RadLabel": lambda: subprocess.run(command, check=True, capture_output=True)}
        times, scores = {name: [] for name in runs}, {}
        for _ in range(ROUNDS):
            for name, run in runs.items():
                times[name].append(seconds(run))
                scores[name] = scores_in(out)
    print(f"{MIXED_REPORTS} reports, {statistics.mean(lengths):.0f} tokens on average, {THREADS} threads")
    for name, taken in times.items():
        apart = np.nanmean(np.abs(scores[name] - scores["PyTorch float32"]))
        print(f"{name:22}{MIXED_REPORTS / statistics.median(taken):6.1f} reports/s; runs of {np.round(taken, 1)} s; scores {apart:.1e} from float32")


def train(model: Path) -> None:
    """Both sides train all but the embeddings, with dropout, clipping and AdamW."""
    network = Network(model).train()
    network.heads = torch.nn.ModuleList(copy.deepcopy(network.heads[0]) for _ in range(6))  # as in our benchmark
    ids, lengths = torch.randint(1000, (8, 256)), torch.full((8,), 256)
    targets = torch.randint(2, (8, len(network.heads))).float()

    def pytorch_speed(mkldnn: bool) -> float:
        torch.backends.mkldnn.enabled = mkldnn
        optimiser = torch.optim.AdamW(network.parameters(), 1e-6, fused=True)

        def step() -> None:
            optimiser.zero_grad()
            torch.nn.functional.binary_cross_entropy_with_logits(network(ids, lengths), targets).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimiser.step()

        step()
        return 2 * ids.numel() / (seconds(step) + seconds(step))

    def our_speed() -> float:
        command = ["go", "test", "./engine/internal/train", "-run", "^$", "-bench", "Step/base", "-benchtime", "2x"]
        printed = subprocess.run(command, cwd=ROOT, env=os.environ | {"GOEXPERIMENT": "simd"}, check=True, capture_output=True, text=True)
        return float(re.search(r"([\d.]+) tokens/s", printed.stdout)[1])

    runs = {"PyTorch, oneDNN on": lambda: pytorch_speed(True), "PyTorch, oneDNN off": lambda: pytorch_speed(False), "RadLabel": our_speed}
    for name, speeds in zip(runs, zip(*([run() for run in runs.values()] for _ in range(ROUNDS)))):
        print(f"{name:22}{statistics.median(speeds):6.0f} tokens/s; runs of {np.round(speeds)}")


if __name__ == "__main__":
    torch.set_num_threads(THREADS)
    {"label": label, "train": train, "reports": reports}[sys.argv[1]](*map(Path, sys.argv[2:]))

"""Write the PyTorch outputs that the parity test compares RadLabel's encoder with.

    parity.py tiny FOLDER              make a tiny random BERT, in a new and an old layout
    parity.py outputs FOLDER OUT.json  run FOLDER's BERT on 20 reports of the corpus

Needs torch and transformers. RadLabel itself needs no Python.
"""

import collections
import json
import re
import sys
from pathlib import Path

import torch
from transformers import BertConfig, BertModel, BertTokenizerFast

CORPUS = Path(__file__).parents[2] / "resources/corpus/train/uk.reports.txt"


def reports() -> list[str]:
    blocks = CORPUS.read_text(encoding="utf-8").split("==\n")[1:]
    return [" ".join(line.partition("|")[2] for line in block.splitlines()) for block in blocks]


def tiny(folder: Path) -> None:
    text = " ".join(reports())
    letters = sorted(set(text) - {" "})
    words = [word for word, _ in collections.Counter(re.findall(r"[A-Za-z]{2,}", text)).most_common(600)]
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *("##" + c for c in letters), *words]
    config = BertConfig(vocab_size=len(vocabulary), hidden_size=32, intermediate_size=64, num_hidden_layers=2, num_attention_heads=2)
    torch.manual_seed(1)
    model = BertModel(config)
    for weight in model.parameters():  # Biases and gains start as constants, which would hide a mix-up.
        weight.data += 0.1 * torch.randn_like(weight)
    model.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(vocabulary) + "\n", encoding="utf-8")

    # As BioBERT was converted from TensorFlow: a prefix, gamma and beta, transposed views, an extra tensor.
    old = collections.OrderedDict({"cls.predictions.bias": torch.zeros(3)})
    for name, weight in model.state_dict().items():
        name = name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta")
        old["bert." + name] = weight.t().contiguous().t()
    torch.save(old, folder / "pytorch_model.bin", _use_new_zipfile_serialization=False)


def outputs(folder: Path, out: Path) -> None:
    tokenizer = BertTokenizerFast.from_pretrained(folder, do_lower_case=False)
    model = BertModel.from_pretrained(folder).eval()
    whole = model.config.hidden_size > 32  # The stored reference keeps every 16th token only.
    cases = []
    for text in reports():
        ids = tokenizer(text)["input_ids"]
        if len(ids) <= 512 and len(cases) < 20:
            with torch.no_grad():
                states = model(torch.tensor([ids])).last_hidden_state[0]
            kept = range(0, len(ids), 1 if whole else 16)
            cases.append({"text": text, "ids": ids, "states": {i: [round(x, 6) for x in states[i].tolist()] for i in kept}})
    out.write_text(json.dumps(cases, separators=(",", ":")), encoding="utf-8")


if __name__ == "__main__":
    {"tiny": tiny, "outputs": outputs}[sys.argv[1]](*map(Path, sys.argv[2:]))

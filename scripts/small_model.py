"""Download SmolLM2-135M-Instruct and write it as GGUF: `python scripts/small_model.py OUT.gguf`.

conda-forge's llama.cpp has no converter, and the usual one needs PyTorch.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import snapshot_download

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
EIGHT_BITS = gguf.GGMLQuantizationType.Q8_0


def convert(folder: Path, out: Path) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(out, gguf.MODEL_ARCH_NAMES[gguf.MODEL_ARCH.LLAMA])
    describe_network(writer, config)
    describe_tokenizer(writer, folder)
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, weights in read_tensors(folder / "model.safetensors"):
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            weights = weights[paired_rows(len(weights), head_size)]
        target = f"{names.get_name(name.removesuffix('.weight'))}.weight"
        if weights.ndim == 2:
            writer.add_tensor(target, gguf.quantize(weights, EIGHT_BITS), raw_dtype=EIGHT_BITS)
        else:
            writer.add_tensor(target, weights)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    setters = {
        "num_hidden_layers": writer.add_block_count,
        "hidden_size": writer.add_embedding_length,
        "intermediate_size": writer.add_feed_forward_length,
        "num_attention_heads": writer.add_head_count,
        "num_key_value_heads": writer.add_head_count_kv,
        "max_position_embeddings": writer.add_context_length,
        "rope_theta": writer.add_rope_freq_base,
        "rms_norm_eps": writer.add_layer_norm_rms_eps,
    }
    for key, setter in setters.items():
        setter(config[key])


def describe_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    by_number = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    types = [gguf.TokenType.NORMAL] * len(by_number)
    for added in tokenizer["added_tokens"]:
        types[added["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([by_number[number] for number in range(len(by_number))])
    writer.add_token_types(types)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def read_tensors(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    """A safetensors file is the length of a JSON index, the index, and then the bytes that it points into."""
    with path.open("rb") as file:
        index = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data = np.memmap(path, dtype=np.uint8, mode="r", offset=file.tell())
    for name, entry in index.items():
        if name != "__metadata__":
            stored = np.asarray(data[slice(*entry["data_offsets"])])
            yield (
                name,
                gguf.dequantize(stored, gguf.GGMLQuantizationType[entry["dtype"]]).reshape(entry["shape"]),
            )


def paired_rows(rows: int, head_size: int) -> list[int]:
    """Hugging Face rotates a head's first half against its second. llama.cpp rotates neighbours."""
    half = head_size // 2
    return [
        head + row + side for head in range(0, rows, head_size) for row in range(half) for side in (0, half)
    ]


if __name__ == "__main__":
    finished = Path(sys.argv[1])
    unfinished = finished.with_suffix(".part")
    convert(Path(snapshot_download(REPOSITORY, allow_patterns=["*.json", "model.safetensors"])), unfinished)
    unfinished.replace(finished)

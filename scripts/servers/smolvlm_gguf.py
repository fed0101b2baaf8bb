"""Writes SmolVLM-256M as the two GGUF files that llama.cpp and Ollama load."""

import argparse
import json
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  It teaches NumPy the checkpoint's bfloat16.
import numpy as np
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

CHECKPOINT = "HuggingFaceTB/SmolVLM-256M-Instruct"
TEXT_PREFIX = "model.text_model."


def write_language_model(checkpoint: Path, config: Any, tensors: Any, path: Path) -> None:
    text = config["text_config"]
    heads = {"q_proj": text["num_attention_heads"], "k_proj": text["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_file_type(gguf.LlamaFileType.ALL_F32)
    writer.add_context_length(text["max_position_embeddings"])
    writer.add_embedding_length(text["hidden_size"])
    writer.add_feed_forward_length(text["intermediate_size"])
    writer.add_block_count(text["num_hidden_layers"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(text["rope_theta"])
    writer.add_rope_dimension_count(text["head_dim"])
    writer.add_layer_norm_rms_eps(text["rms_norm_eps"])
    add_vocabulary(writer, checkpoint)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, text["num_hidden_layers"])
    for name, tensor in tensors.items():
        if name.startswith((TEXT_PREFIX, "lm_head.")):
            count = heads.get(name.split(".")[-2])
            weights = with_rotary_pairs_adjacent(tensor, count) if count else tensor
            add_tensor(writer, names, name.replace(TEXT_PREFIX, "model."), weights)
    finish(writer)


def with_rotary_pairs_adjacent(weights: Any, heads: int) -> Any:
    """`transformers` rotates a head's two halves against each other, and llama.cpp neighbours."""
    halves = weights.reshape(heads, 2, -1, weights.shape[1])
    return halves.swapaxes(1, 2).reshape(weights.shape)


def add_vocabulary(writer: Any, checkpoint: Path) -> None:
    tokenizer = json.loads((checkpoint / "tokenizer.json").read_text())
    controls = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | controls
    tokens = sorted(ids, key=lambda token: ids[token])
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if t in controls else kinds.NORMAL for t in tokens])
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(ids["<|im_start|>"])
    writer.add_eos_token_id(ids["<end_of_utterance>"])
    writer.add_add_bos_token(False)


def write_projector(config: Any, tensors: Any, path: Path) -> None:
    vision = config["vision_config"]
    writer = gguf.GGUFWriter(path, "clip")
    writer.add_type(gguf.GGUFType.MMPROJ)
    writer.add_file_type(gguf.LlamaFileType.ALL_F32)
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_projection_dim(config["text_config"]["hidden_size"])
    writer.add_vision_projector_scale_factor(config["scale_factor"])
    writer.add_vision_image_size(vision["image_size"])
    # The checkpoint's own size would cut each image into 17 tiles.
    writer.add_vision_preproc_image_size(vision["image_size"])
    writer.add_vision_patch_size(vision["patch_size"])
    writer.add_vision_embedding_length(vision["hidden_size"])
    writer.add_vision_feed_forward_length(vision["intermediate_size"])
    writer.add_vision_block_count(vision["num_hidden_layers"])
    writer.add_vision_head_count(vision["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(vision["layer_norm_eps"])
    writer.add_vision_image_mean([0.5] * 3)
    writer.add_vision_image_std([0.5] * 3)
    writer.add_vision_use_gelu(True)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, vision["num_hidden_layers"])
    for name, tensor in tensors.items():
        if name.startswith(("model.vision_model.", "model.connector.")):
            add_tensor(writer, names, name, tensor)
    finish(writer)


def add_tensor(writer: Any, names: Any, name: str, tensor: Any) -> None:
    known_as = names.get_name(name, try_suffixes=(".weight", ".bias"))
    writer.add_tensor(known_as, tensor.astype(np.float32))


def finish(writer: Any) -> None:
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="gets model.gguf and projector.gguf")
    folder = parser.parse_args().folder
    checkpoint = Path(snapshot_download(CHECKPOINT, allow_patterns=["*.json", "model.safetensors"]))
    config = json.loads((checkpoint / "config.json").read_text())
    tensors = load_file(checkpoint / "model.safetensors")
    folder.mkdir(parents=True, exist_ok=True)
    write_language_model(checkpoint, config, tensors, folder / "model.gguf")
    write_projector(config, tensors, folder / "projector.gguf")


if __name__ == "__main__":
    main()

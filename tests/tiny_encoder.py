"""A SigLIP model with random weights, small enough to make on the spot.

Set VITRINE_ENCODER to the folder. Equal pictures or texts get equal vectors; nothing else about them means anything.
"""

import string
from pathlib import Path

import pytest

DIMENSIONS = 32


def make_tiny_encoder(folder, seed=0):
    import torch
    from tokenizers import Tokenizer, models
    from transformers import PreTrainedTokenizerFast, SiglipConfig, SiglipModel

    vocabulary = {token: number for number, token in enumerate(["<pad>", "<unk>", *string.printable])}
    letters = Tokenizer(models.BPE(vocabulary, [], unk_token="<unk>"))
    PreTrainedTokenizerFast(tokenizer_object=letters, pad_token="<pad>", unk_token="<unk>").save_pretrained(folder)
    tower = {"hidden_size": DIMENSIONS, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
    special = {"pad_token_id": 0, "bos_token_id": None, "eos_token_id": None}
    config = SiglipConfig(
        text_config={**tower, **special, "vocab_size": len(vocabulary), "max_position_embeddings": 16},
        vision_config={**tower, "image_size": 32, "patch_size": 8},
    )
    torch.manual_seed(seed)
    model = SiglipModel(config)
    with torch.no_grad():
        model.logit_scale.fill_(4.7)
        model.logit_bias.fill_(-16)
        for name, parameter in model.named_parameters():
            if name.endswith("bias") and name != "logit_bias":
                parameter.normal_(std=0.02)  # zero biases would hide a forgotten one
    model.save_pretrained(folder)
    return Path(folder)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a tiny model, as a string. Import this fixture into the test module that uses it."""
    folder = tmp_path_factory.getbasetemp() / "tiny-encoder"
    if not (folder / "model.safetensors").exists():
        make_tiny_encoder(folder)
    return str(folder)

"""SigLIP's image and text towers, in PyTorch."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import snapshot_download, try_to_load_from_cache
from PIL import Image
from torch.nn.functional import normalize
from transformers import AutoConfig, AutoTokenizer, SiglipModel
from transformers.utils import logging

NEEDED_FILES = ("config.json", "*.safetensors", "tokenizer_config.json", "tokenizer.json")


def fastest_type(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware multiplies it; emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if native else torch.float32


def _whole(folder: Path) -> bool:
    return all(any(folder.glob(pattern)) for pattern in NEEDED_FILES)


def _folder(name: str) -> Path:
    """Prefers the copy already on this host, so that a new upstream revision never changes vectors unannounced."""
    if Path(name).is_dir() or Path(name).is_absolute():
        folder = Path(name)
    elif isinstance(config := try_to_load_from_cache(name, "config.json"), str) and _whole(Path(config).parent):
        folder = Path(config).parent
    else:
        folder = Path(snapshot_download(name, allow_patterns=["*.json", "*.model", "*.safetensors"]))
    # Without its vocabulary transformers would make an empty tokenizer, and every text would mean the same.
    if not _whole(folder):
        raise FileNotFoundError(f"{folder} must hold {', '.join(NEEDED_FILES)}")
    return folder


class Towers:
    """The weights are mapped from their file, so a tower that is never used costs no memory."""

    def __init__(self, name: str) -> None:
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        self.folder = _folder(name)
        kind = AutoConfig.from_pretrained(self.folder, trust_remote_code=False).model_type
        if kind != "siglip":
            raise ValueError(f"it is a {kind} model, and only SigLIP and SigLIP 2 at a fixed resolution are supported")
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.dtype = fastest_type(self.device)
        loaded: Any = SiglipModel.from_pretrained(
            self.folder, use_safetensors=True, dtype=torch.float32, output_loading_info=True
        )
        self.model, report = loaded
        if report["missing_keys"]:
            raise ValueError(f"its weights lack {min(report['missing_keys'])}")
        self.model.requires_grad_(False)
        self.size = self.model.config.vision_config.image_size
        self.grid = self.size // self.model.config.vision_config.patch_size
        self.dimensions = self.model.config.vision_config.hidden_size
        self.scale = float(self.model.logit_scale.exp())
        self.bias = float(self.model.logit_bias)

    @cached_property
    def vision(self) -> Any:
        tower = self.model.vision_model.to(self.device)
        tower.embeddings.to(self.dtype)
        tower.encoder.to(self.dtype)
        return tower

    @cached_property
    def language(self) -> Any:
        tower = self.model.text_model.to(self.device)
        tower.encoder.to(self.dtype)
        return tower

    @cached_property
    def tokenizer(self) -> Any:
        return AutoTokenizer.from_pretrained(self.folder, trust_remote_code=False)

    @torch.no_grad()
    def tokens(self, pictures: Sequence[np.ndarray]) -> np.ndarray:
        """Run the image tower: (pictures, patches, E)."""
        squares = [Image.fromarray(each).resize((self.size,) * 2, Image.Resampling.BILINEAR) for each in pictures]
        batch = torch.from_numpy(np.array(squares)).to(self.device).permute(0, 3, 1, 2) / 127.5 - 1
        hidden = self.vision.encoder(inputs_embeds=self.vision.embeddings(batch)).last_hidden_state
        return self.vision.post_layernorm(hidden.float()).cpu().numpy()

    @torch.no_grad()
    def pooled(self, tokens: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """The model's attention head over tokens (patches, E), once for each of masks (M, patches): unit (M, E).

        A mask of ones gives the model's own image vector. Any other gives a vector in the same space, which can
        therefore be compared with text. The head has one fixed query, so no key or value is made for each patch.
        """
        head = self.vision.head
        heads = head.attention.num_heads
        patches = torch.tensor(tokens, dtype=torch.float32, device=self.device)
        to_query, to_key, to_value = head.attention.in_proj_weight.view(3, heads, -1, self.dimensions)
        query_bias, _, value_bias = head.attention.in_proj_bias.view(3, heads, -1)
        query = to_query @ head.probe.flatten() + query_bias
        scores = torch.einsum("hd,hde->he", query, to_key) @ patches.T / query.shape[1] ** 0.5
        allowed = torch.tensor(masks, dtype=torch.float32, device=self.device).log()
        attended = (scores + allowed[:, None]).softmax(-1) @ patches
        values = torch.einsum("mhe,hde->mhd", attended, to_value) + value_bias
        summary = head.attention.out_proj(values.flatten(1))
        return normalize(summary + head.mlp(head.layernorm(summary))).cpu().numpy()

    @torch.no_grad()
    def sentences(self, texts: Sequence[str]) -> np.ndarray:
        """Run the text tower as it was trained, in lower case, padded to full length and unmasked: unit (texts, E)."""
        length = self.model.config.text_config.max_position_embeddings
        lowered = [text.lower().encode(errors="ignore").decode() for text in texts]
        ids = self.tokenizer(lowered, padding="max_length", truncation=True, max_length=length)["input_ids"]
        embedded = self.language.embeddings(input_ids=torch.tensor(ids, device=self.device))
        last = self.language.encoder(inputs_embeds=embedded.to(self.dtype)).last_hidden_state[:, -1]
        return normalize(self.language.head(self.language.final_layer_norm(last.float()))).cpu().numpy()

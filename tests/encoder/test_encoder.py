import shutil

import numpy as np
import pytest
import torch
from PIL import Image
from transformers import AutoTokenizer, SiglipModel

from tests.tiny_encoder import DIMENSIONS, make_tiny_encoder, tiny_encoder  # noqa: F401
from vitrine.modeling.encoder import Encoder, EncoderError, available, region_vectors, towers, version


@pytest.fixture(scope="module")
def folder(tiny_encoder):  # noqa: F811
    return tiny_encoder


@pytest.fixture(scope="module")
def encoder(folder):
    return Encoder(folder)


def noise(seed, height=40, width=56):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8)


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-3), (torch.bfloat16, 2e-2)])
def test_vectors_equal_those_of_plain_transformers(folder, monkeypatch, dtype, tolerance):
    monkeypatch.setattr(towers, "fastest_type", lambda device: dtype)
    pictures, texts = [noise(seed) for seed in range(5)], [f"Horse {number}" for number in range(18)]
    squares = np.stack([Image.fromarray(each).resize((32, 32), Image.Resampling.BILINEAR) for each in pictures])
    ids = AutoTokenizer.from_pretrained(folder)([text.lower() for text in texts], padding="max_length", max_length=16)
    with torch.no_grad():
        plain = SiglipModel.from_pretrained(folder)(
            input_ids=torch.tensor(ids["input_ids"]), pixel_values=torch.tensor(squares).permute(0, 3, 1, 2) / 127.5 - 1
        )

    encoder = Encoder(folder)
    images = np.stack([each["image"] for each in encoder.describe(pictures, [None] * 5)])

    np.testing.assert_allclose(images, plain.image_embeds, atol=tolerance)
    np.testing.assert_allclose(encoder.texts(texts), plain.text_embeds, atol=tolerance)
    assert (encoder.scale, encoder.bias) == pytest.approx((np.exp(4.7), -16))


@pytest.mark.parametrize(
    ("capabilities", "dtype"),
    [({"avx512_bf16": True}, torch.bfloat16), ({"avx512_bf16": False}, torch.float32), ({"neon": True}, torch.float32)],
)
def test_bfloat16_is_used_only_where_the_processor_has_it(monkeypatch, capabilities, dtype):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    assert towers.fastest_type(torch.device("cpu")) == dtype


def test_a_region_is_the_models_head_over_the_regions_own_patches(encoder):
    labels = np.zeros((20, 28), np.uint8)
    labels[10:] = 1
    tokens = encoder.towers.tokens([noise(0)])[0]
    halves = encoder.towers.vision.head(torch.tensor(tokens.reshape(2, 8, DIMENSIONS)))

    encoding = encoder.describe([noise(0)], [{"labels": labels}])[0]

    np.testing.assert_allclose(region_vectors(encoding), torch.nn.functional.normalize(halves), atol=5e-3)


def test_tiny_pictures_and_regions_get_finite_vectors(encoder):
    labels = np.zeros((2, 160), np.uint8)
    labels[0, 0] = 1
    encoding = encoder.describe([noise(0, 1, 3)], [{"labels": labels}])[0]
    np.testing.assert_allclose(np.linalg.norm(region_vectors(encoding), axis=1), [1, 1], atol=1e-5)


def test_empty_foreign_and_endless_texts_are_encoded(encoder):
    vectors = encoder.texts(["", "富士山", "a\0b", "half \ud800 a pair", "x" * 1_000_000])
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert encoder.texts([]).shape == (0, DIMENSIONS)


def test_a_folder_is_known_by_its_weights_wherever_it_lies(folder, tmp_path):
    moved = shutil.copytree(folder, tmp_path / "moved")
    retrained = make_tiny_encoder(tmp_path / "retrained", seed=1)
    assert version(str(moved)) == version(folder) != version(str(retrained))
    assert version("one/model") != version("another/model")


@pytest.mark.parametrize("name", ["", "none", "None"])
def test_no_encoder_is_not_available(name):
    assert not available(name)


@pytest.mark.parametrize(
    ("file", "content", "reason"),
    [
        ("tokenizer.json", None, "must hold"),
        ("model.safetensors", b"cut short", "could not be loaded"),
        ("config.json", b'{"model_type": "bert"}', "it is a bert model"),
    ],
)
def test_a_damaged_folder_is_refused_with_the_reason(folder, tmp_path, file, content, reason):
    damaged = shutil.copytree(folder, tmp_path / "damaged")
    (damaged / file).unlink()
    if content:
        (damaged / file).write_bytes(content)
    with pytest.raises(EncoderError, match=reason):
        Encoder(str(damaged))


def test_weights_that_leave_part_of_the_model_random_are_refused(folder, tmp_path):
    from safetensors.torch import load_file, save_file

    damaged = shutil.copytree(folder, tmp_path / "damaged")
    weights = load_file(f"{folder}/model.safetensors")
    save_file({name: value for name, value in weights.items() if "text" not in name}, damaged / "model.safetensors")
    with pytest.raises(EncoderError, match="its weights lack text_model"):
        Encoder(str(damaged))


def test_a_failed_download_names_the_model():
    with pytest.raises(EncoderError, match="nobody/nothing could not be loaded"):
        Encoder("nobody/nothing")

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from PIL import Image


def flag(path):
    picture = Image.new("RGB", (2400, 30), "navy")
    picture.paste("gold", (1500, 0, 2400, 30))
    path.parent.mkdir(exist_ok=True)
    picture.save(path)
    return path


def test_maps_have_the_pictures_own_size_and_a_bad_file_spoils_no_other(tmp_path, capsys):
    (tmp_path / "broken.jpg").write_text("not a picture")
    paths = tmp_path / "broken.jpg", tmp_path / "missing.jpg", flag(tmp_path / "flag.v2.png")

    with pytest.raises(CommandError, match="2 of 3 pictures"):
        call_command("segment", *paths, "--out", tmp_path / "maps")

    labels = np.asarray(Image.open(tmp_path / "maps/flag.v2.png"))
    assert labels.shape == (30, 2400)
    assert (labels == (np.arange(2400) >= 1500)).mean() > 0.99
    assert [line.split(":")[0] for line in capsys.readouterr().err.splitlines()] == list(map(str, paths[:2]))


def test_nothing_is_overwritten(tmp_path):
    one, other = flag(tmp_path / "a/flag.png"), flag(tmp_path / "b/flag.jpg")
    with pytest.raises(CommandError, match="would be overwritten"):
        call_command("segment", one, "--out", one.parent)
    with pytest.raises(CommandError, match="would both be written"):
        call_command("segment", one, other, "--out", tmp_path)
    with pytest.raises(CommandError, match="Can't write"):
        call_command("segment", one, "--out", other)

import io
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from conftest import command, files
from drawn import save, specimen
from PIL import Image

import aog

IMAGE, MASK, POINTS = specimen(101)
OPAQUE = np.dstack([IMAGE, np.full_like(MASK, 255, np.uint8)])
FORMS = {
    "PIL": Image.fromarray(IMAGE),
    "channels first": IMAGE.transpose(2, 0, 1),
    "batch of one": IMAGE.transpose(2, 0, 1)[None],
    "by columns": np.asfortranarray(IMAGE),
    "reversed view": IMAGE[::-1, :, ::-1].copy()[::-1, :, ::-1],
    "opaque": OPAQUE,
    "opaque floats": OPAQUE / 255,
    "padded": np.dstack([IMAGE, np.zeros_like(MASK, np.uint8)]),
    "whole floats, opaque at 1": np.dstack([IMAGE, np.ones(MASK.shape)]),
    "16 bits": IMAGE.astype(np.uint16) * 257,
    "12 bits, big-endian": (IMAGE.astype(np.uint16) << 4).astype(">u2"),
    "shares": IMAGE.astype(np.float32) / 255,
    "whole floats": IMAGE.astype(float),
    "lists": IMAGE.tolist(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_an_image_gives_the_same(wings, form):
    found, plain = wings.parse(FORMS[form]), wings.parse(IMAGE)
    assert np.array_equal(found.keypoints, plain.keypoints)
    assert np.array_equal(found.scores, plain.scores)
    assert found.keypoints.shape == (1, 5, 2)


@pytest.mark.parametrize("scale", [np.uint8(1), np.uint16(9), np.float32(-0.37), np.int32(1000)])
def test_a_grey_array_is_read_as_its_tiff(wings, scale, tmp_path):
    grey = IMAGE[..., 0] * scale
    ours, its = (wings.parse(image, threshold=-9) for image in (grey, save(grey, tmp_path / "grey.tif")))
    assert len(ours) > 0
    pd.testing.assert_frame_equal(ours.to_pandas().drop(columns="image"), its.to_pandas().drop(columns="image"))


def test_four_stains_are_no_opacity(wings):
    stains = np.dstack([IMAGE, np.arange(MASK.size).reshape(MASK.shape) % 7]).astype(np.uint16) * 3
    assert np.abs(wings.parse(stains, threshold=-0.5).keypoints[0] - POINTS).max() < 3


@pytest.mark.parametrize("opaque", [np.uint8(255), 1.0])
def test_what_is_clear_is_white(fish, opaque):
    cut_out = np.dstack([IMAGE, MASK * opaque])
    on_white = np.where(MASK[..., None], IMAGE, np.uint8(255))
    ours, its = (fish.parse(image, threshold=-9) for image in (cut_out, on_white))
    assert np.array_equal(ours.masks, its.masks)
    assert len(ours) > 0


def test_a_pil_image_is_turned_as_its_file_is(wings, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(IMAGE)).save(tmp_path / "turned.png", exif=exif)
    assert np.array_equal(wings.parse(Image.open(tmp_path / "turned.png")).keypoints, wings.parse(IMAGE).keypoints)


def test_folders_and_tables_are_the_commands(wings, data, tmp_path):
    wings.save(tmp_path / "m.aog")
    images = data / "wings/new"
    summary = command("parse", tmp_path / "m.aog", images, "-o", tmp_path / "its", "--tps", "--scale=2um", "--rotate=0")
    assert aog.parse_to_folder(wings, images, tmp_path / "our", tps=True, scale="2um", rotate=0)["objects"] == 3
    assert files(tmp_path / "our") == files(tmp_path / "its")
    parses = aog.parse(wings, images, rotate=0)
    assert sum(map(len, parses)) == summary["objects"]
    for table in ("objects", "keypoints"):
        ours, its = parses.to_pandas(table), pd.read_csv(tmp_path / f"its/{table}.csv")
        assert list(its.columns[: its.columns.get_loc("unit")]) == list(ours.columns)
        pd.testing.assert_frame_equal(ours, its[ours.columns].astype(ours.dtypes))
    line = json.loads((tmp_path / "its/parses.jsonl").read_text().splitlines()[0])
    assert [part.name for part in parses[0].objects[0].parse.children] == [
        part["node"] for part in line["objects"][0]["parse"]["children"]
    ]
    with pytest.raises(aog.Error, match="exists already"):
        aog.parse_to_folder(wings, images, tmp_path / "our")


def test_regions_are_boxes_as_results_are(wings):
    pair = np.hstack([IMAGE, IMAGE])
    right = max(wings.parse(pair), key=lambda found: found.box[0])
    assert wings.parse(pair, regions=right.box).boxes.tolist() == [right.box.tolist()]
    assert wings.parse(pair, exclude=["0,0,50%,100%"]).boxes.tolist() == [right.box.tolist()]


def test_masks_agree_in_every_form(fish):
    found = fish.parse(np.hstack([IMAGE, IMAGE]))
    assert found.masks.shape == (2, 96, 256)
    assert np.array_equal(found.masks, found.instances == np.array([1, 2])[:, None, None])
    assert found.masks.sum(axis=(1, 2)).tolist() == [one.area for one in found]
    detections = found.to_supervision()
    assert np.array_equal(detections.mask, found.masks)
    assert detections.area.tolist() == [one.area for one in found]
    assert detections["class_name"].tolist() == ["fish", "fish"]
    assert (detections.confidence > 0.5).all()


def test_nothing_found_keeps_every_shape(wings, fish):
    blank = np.full((60, 80), 90, np.uint8)
    found = wings.parse(blank)
    assert (found.boxes.shape, found.keypoints.shape, found.masks) == ((0, 4), (0, 5, 2), None)
    assert fish.parse(blank).masks.shape == (0, 60, 80)
    assert found.to_pandas().dtypes.equals(wings.parse(IMAGE).to_pandas().dtypes)
    assert len(found.to_supervision()) == len(found.to_supervision("keypoints")) == 0


def test_keypoints_reach_supervision(wings):
    points = wings.parse(IMAGE).to_supervision("keypoints")
    assert np.abs(points.xy[0] - POINTS).max() < 2
    assert points.visible.all()


def test_models_and_findings_pickle_and_draw_themselves(fish):
    model, found = pickle.loads(pickle.dumps((fish, fish.parse(IMAGE))))
    assert np.array_equal(model.parse(IMAGE).masks, found.masks)
    assert found._repr_png_() is None
    is_painted = (np.asarray(found.draw(IMAGE)) != IMAGE).any(axis=2)
    assert is_painted[MASK].mean() > 0.9
    assert is_painted[~MASK].mean() < 0.2
    assert Image.open(io.BytesIO(model.parse(IMAGE)._repr_png_())).size == (128, 96)
    assert len(model.draw().getcolors(1 << 24)) > 10


def test_a_bad_image_is_named_and_the_rest_go_on(wings, tmp_path):
    save(IMAGE, tmp_path / "a.png")
    (tmp_path / "b.png").write_text("no image")
    Image.fromarray(IMAGE).save(tmp_path / "c.tif", save_all=True, append_images=[Image.fromarray(IMAGE)])
    with pytest.warns(aog.SkippedWarning, match=r"b\.png: not a PNG") as caught:
        parses = aog.parse(wings, tmp_path)
    assert caught[0].filename == __file__
    table = parses.to_pandas("images")
    assert table["objects"].fillna(-1).tolist() == [1, 1, 1, -1]
    assert parses[1:].to_pandas()["page"].tolist() == [1, 2]
    with pytest.raises(FileNotFoundError, match="absent"):
        aog.parse(wings, "absent")
    with pytest.raises(aog.Error, match="has 2 pages"):
        wings.parse(tmp_path / "c.tif")
    assert len(wings.parse(tmp_path / "c.tif", page=2)) == 1

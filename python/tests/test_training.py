import re

import numpy as np
import pytest
from conftest import ROOT, command
from drawn import LANDMARKS, landscape, save, sheet, specimen
from PIL import Image

import aog


def saved(model, folder):
    model.save(folder / "saved.aog")
    return (folder / "saved.aog").read_bytes()


def test_the_page_finds_what_was_drawn(page):
    assert np.abs(page["wing"].keypoints - specimen(101)[2]).max() < 2
    assert page["wing"].keypoint_names == tuple(LANDMARKS)
    assert page["figures"]["f1"] == 1
    assert (page["mask"] & page["masks"][0]).sum() / (page["mask"] | page["masks"][0]).sum() > 0.9
    assert page["mixture"].n_components_ == 3
    assert len(page["objects"]) == len(page["images"]) == 3


def test_masks_in_memory_give_the_commands_model(fish, data, tmp_path):
    summary = command("train", "object", data / "fish", "--class", "fish", "-o", tmp_path / "m.aog")
    assert saved(fish, tmp_path) == (tmp_path / "m.aog").read_bytes()
    assert fish.report["classes"] == summary["classes"]


def test_keypoints_in_memory_give_the_model_of_their_files(wings, tmp_path):
    examples = [
        aog.Example(image, keypoints=points, keypoint_names=LANDMARKS, labels="wing")
        for image, _, points in map(specimen, range(5))
    ]
    assert saved(aog.train_object(examples, threads=1), tmp_path) == saved(wings, tmp_path)


def test_evaluation_gives_the_commands_figures(fish, data, tmp_path):
    fish.save(tmp_path / "m.aog")
    figures = command("eval", tmp_path / "m.aog", data / "fish")
    assert aog.evaluate(fish, data / "fish") == figures
    assert aog.evaluate(fish, [specimen(seed)[:2] for seed in range(3)]) == figures


def test_every_form_of_the_masks_gives_the_same_figures(fish, tmp_path):
    image, mask, _ = specimen(9)
    pair = np.hstack([image, image])
    masks = np.array([np.hstack([mask, mask & False]), np.hstack([mask & False, mask])])
    numbered = masks[0] + 7 * masks[1]
    exif = Image.Exif()
    exif[0x0112] = 3
    Image.fromarray(~masks.any(axis=0)[::-1, ::-1]).convert("L").save(tmp_path / "turned.png", exif=exif)
    files = [save(plane, tmp_path / f"{at}.png") for at, plane in enumerate(masks)]
    forms = [{"mask": numbered}, {"masks": numbered}, {"mask": tmp_path / "turned.png"}, {"masks": files}]
    figures = aog.evaluate(fish, aog.Example(pair, masks=masks))
    assert (figures["objects"], figures["f1"]) == (2, 1)
    assert [aog.evaluate(fish, aog.Example(pair, **form)) for form in forms] == [figures] * len(forms)
    one = aog.evaluate(fish, aog.Example(pair, masks=masks, labels=["fish", "eel"]), classes="fish")
    assert (one["objects"], one["precision"]) == (1, 0.5)


@pytest.mark.filterwarnings("ignore:fewer than 3 photos")
def test_a_scene_keeps_the_numbers_of_its_classes():
    pairs = [(image, 2 * classes + 1) for image, classes in map(landscape, range(2))]
    pairs[1][1][:2, :2] = 9
    model = aog.train_scene(pairs, depth=1, features="dinov2", weights=ROOT / "tests/models")
    assert model.classes == ["1", "3", "9"]
    assert np.mean(model.parse(pairs[0][0]).scene == pairs[0][1]) > 0.9
    with pytest.raises(aog.Error, match="no class 'gras'"):
        aog.train_scene([aog.Example(*landscape(0), labels={0: "sky", 1: "grass"})], classes=["gras"])


def test_parts_are_learned_from_boxes_and_joined_by_a_class():
    image, boxes = sheet(0)
    model = aog.train_parts([aog.Example(image, boxes=boxes, labels="lamp")], seed=3)
    image, boxes = sheet(1)
    assert np.abs(np.sort(model.parse(image).boxes, axis=0) - np.sort(boxes, axis=0)).max() < 2
    frame = np.full((70, 70), 255, np.uint8)
    frame[15:55, 15:55], frame[19:51, 19:33], frame[19:51, 37:51] = 0, 255, 255
    both = aog.train_parts(aog.Example(frame, boxes=[15, 15, 55, 55], labels="door"), add_to=model)
    assert (sorted(both.classes), model.classes) == (["door", "lamp"], ["lamp"])
    with pytest.raises(aog.Error, match="`add_to` must be an object model"):
        aog.train_object([specimen(0)[:2]], add_to=model)


@pytest.mark.filterwarnings("ignore:fewer than 3 photos")
def test_a_scene_is_learned_from_numbers_and_cross_validated():
    examples = [aog.Example(*landscape(seed), labels=["sky", "grass"]) for seed in range(2)]
    model = aog.train_scene(examples, depth=2, folds=2, features="dinov2", weights=ROOT / "tests/models")
    image, classes = landscape(9)
    found = model.parse(image)
    assert found.classes == ["sky", "grass"]
    assert np.mean(found.scene == classes) > 0.95
    assert found.shares["sky"] == pytest.approx(np.mean(found.scene == 0), abs=1e-5)
    assert model.report["cross_validation"]["pixel_accuracy"] > 0.9
    void = np.where(classes == 1, -1, classes.astype(int))
    figures = aog.evaluate(model, aog.Example(image, void, labels=["sky", "grass"]))
    assert [(one["label"], one["pixels"]) for one in figures["classes"]] == [("sky", np.sum(classes == 0))]
    assert found.to_supervision().mask.sum() == classes.size


def test_discovery_from_arrays_is_that_from_their_files(tmp_path):
    images = [specimen(seed)[0] for seed in range(6)]
    for number, image in enumerate(images):
        save(image, tmp_path / f"images/{number}.png")
    options = {"features": "dinov2", "weights": ROOT / "tests/models"}
    model = aog.discover(np.stack(images), **options)
    assert saved(model, tmp_path) == saved(aog.discover(tmp_path / "images", **options), tmp_path)
    image, mask, _ = specimen(9)
    assert np.mean(model.parse(image).masks[0] == mask) > 0.95


IMAGE, MASK, POINTS = specimen(0)


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        ({"mask": MASK.T}, "its mask has the shape (128, 96)"),
        ({"mask": np.uint8([MASK] * 4)}, "goes in `masks`"),
        ({"masks": [MASK * np.arange(128) % 5]}, "numbers several objects"),
        ({"masks": [MASK & False]}, "empty mask"),
        ({"boxes": [[40, 30, 20, 20]]}, "(left, top, right, bottom)"),
        ({"boxes": [[0.2, 0.2, 0.8, 0.8]]}, "must be pixels"),
        ({"boxes": [[200, 10, 260, 50]]}, "lies outside"),
        ({"boxes": [[5, 5, 50, 50]], "labels": ["a", "b"]}, "1 boxes, 2 labels"),
        ({"keypoints": POINTS.T}, "must have the shape"),
        ({"keypoints": np.c_[POINTS, np.ones(5)]}, "COCO's flag"),
        ({"keypoints": POINTS, "keypoint_names": ["a"]}, "as many as"),
    ],
)
def test_labels_that_could_be_misread_are_refused_by_name(labels, words):
    with pytest.raises(aog.Error, match=f"^example 1: .*{re.escape(words)}"):
        aog.train_object([(IMAGE, MASK), aog.Example(IMAGE, **labels)])


def test_bounds_are_the_commands():
    asked = command("bounds", "capacity", "--depth=2", "--and=5", "--or=4", "--terminals=4050", "--negation")
    ours = aog.bounds.capacity(depth=2, and_branching=5, or_branching=4, terminals=4050, negation=True)
    assert {**ours, "skipped": []} == asked
    # Of three bits, two or all must flip.
    assert aog.bounds.part(bits=3, noise=0.1)["miss"] == pytest.approx(3 * 0.01 * 0.9 + 0.001)
    assert aog.bounds.em(clusters=2, noise=0.01, separation=0.5, bits=10, examples=10)["holds"] is False
    with pytest.raises(aog.Error, match=r"below 0\.5"):
        aog.bounds.part(bits=3, noise=0.7)

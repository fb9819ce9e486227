import os
from pathlib import Path

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from conftest import command, files
from distributed import Client, LocalCluster
from drawn import bits, landscape, save, specimen

import aog


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
        yield cluster


@pytest.fixture
def client(cluster):
    with Client(cluster) as client:
        client.wait_for_workers(2)
        yield client


@pytest.fixture
def photos(tmp_path, monkeypatch):
    """By a relative path, which means nothing to the workers."""
    monkeypatch.chdir(tmp_path)
    for number in range(8):
        save(specimen(200 + number)[0], Path(f"photos/{number}.png"))
    Path("photos/3.png").write_text("no image")
    return "photos"


def die_once_at(client, name):
    """The first worker that has parsed this image ends before it can hand in its results."""

    def arm(marker):
        native = aog._native
        parse = native.__dict__.setdefault("unarmed", native.parse_pages)

        def parse_and_die(model, pages, *rest):
            outcomes = parse(model, pages, *rest)
            if any(file.endswith(name) for file, _ in pages) and not marker.exists():
                marker.touch()
                os._exit(1)
            return outcomes

        native.parse_pages = parse_and_die

    client.run(arm, Path("died").absolute())


@pytest.mark.filterwarnings("ignore::aog.SkippedWarning")
@pytest.mark.parametrize("table", ["objects", "keypoints", "images"])
def test_tables_are_those_of_one_process(client, wings, photos, table):
    frame = aog.dask.parse(wings, photos, table=table, pages_per_task=3)
    ours, its = frame.compute(), aog.parse(wings, photos).to_pandas(table)
    assert frame.dtypes.equals(ours.dtypes)
    assert ours["image"].nunique() == 7 + (table == "images")
    pd.testing.assert_frame_equal(
        *(rows.sort_values("image", kind="stable", ignore_index=True) for rows in (ours, its))
    )


def test_a_bad_image_is_reported_without_a_cluster_too(wings, photos):
    with pytest.warns(aog.SkippedWarning, match=r"3\.png: not a PNG"):
        assert len(aog.dask.parse(wings, photos).compute(scheduler="sync")) == 7


@pytest.mark.filterwarnings("ignore::aog.SkippedWarning")
def test_each_worker_gets_the_model_once(client, wings, photos):
    def count():
        made = aog.Model.made = []
        plain = aog.Model.__init__
        aog.Model.__init__ = lambda self, *rest: made.append(1) or plain(self, *rest)

    client.run(count)
    aog.dask.parse(wings, photos).compute()
    assert max(client.run(lambda: len(aog.Model.made)).values()) == 1


@pytest.mark.filterwarnings("ignore::aog.SkippedWarning")
def test_a_worker_that_dies_loses_no_row_and_doubles_none(client, wings, photos):
    die_once_at(client, "5.png")
    rows = aog.dask.parse(wings, photos).compute()
    assert Path("died").exists()
    pd.testing.assert_frame_equal(rows.reset_index(drop=True), aog.parse(wings, photos).to_pandas())


@pytest.mark.filterwarnings("ignore::aog.SkippedWarning")
def test_the_folder_is_the_commands_though_a_worker_dies_and_the_run_is_resumed(client, fish, photos):
    fish.save("m.aog")
    summary = command("parse", "m.aog", photos, "-o", "its", "--labelme", "--coco", "--imagej", status=3)
    options = {"labelme": True, "coco": True, "imagej": True}

    def interrupt(run, task, done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("aog._run.Run.progress", interrupt)
        aog.dask.parse_to_folder(fish, photos, "our", **options)
    die_once_at(client, "7.png")
    ours = aog.dask.parse_to_folder(fish, photos, "our", resume=True, **options)
    assert Path("died").exists()
    assert 2 <= ours["resumed"] < 7
    assert (ours["counts"], ours["skipped"]) == (summary["counts"], summary["skipped"])
    assert files(Path("our")) == files(Path("its"))


def test_scenes_cross_with_their_levels(client, scenes, tmp_path):
    image = save(landscape(0)[0], tmp_path / "a.png")
    aog.dask.parse_to_folder(scenes, image, tmp_path / "our", report=True)
    aog.parse_to_folder(scenes, image, tmp_path / "its", report=True)
    assert files(tmp_path / "our") == files(tmp_path / "its")
    assert aog.dask.parse(scenes, image).compute()["share"].sum() == pytest.approx(1, abs=1e-4)


def test_a_mixture_converges_on_all_rows_whatever_the_chunks(client, monkeypatch):
    rows, sources, _ = bits(3000)
    whole = aog.BernoulliMixture(3, random_state=0).fit(rows)
    assert np.array_equal(aog.BernoulliMixture(3, random_state=0).fit(da.from_array(rows, 700)).means_, whole.means_)
    monkeypatch.setattr("aog._mixture.SAMPLE_ROWS", 200)
    for chunks in [(300, -1), ((1700, 0, 1300), (30, 40))]:
        chunked = da.from_array(rows, chunks)
        mixture = aog.BernoulliMixture(3, random_state=0).fit(chunked)
        assert mixture.means_ == pytest.approx(whole.means_, abs=1e-6)
        assert np.array_equal(mixture.predict(chunked).compute(), sources)
        assert mixture.bic(chunked) == pytest.approx(whole.bic(rows))

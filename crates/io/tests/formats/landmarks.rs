//! TPS files and DeepLabCut's tables.

use std::fs;

use aog_io::{Specimen, TpsPhoto};

use crate::folder::Folder;
use crate::{assert_complains, contents, samples, with_file};

#[test]
fn every_format_gives_the_same_landmarks_in_their_order() {
    assert_eq!(samples("landmarks").len(), 3);
    for sample in samples("landmarks") {
        let folder = Folder::copy_of(&sample);
        let dataset = folder.open("").unwrap();
        assert_eq!(contents(&dataset), ["a: object 12,6 16x8 1@12,6 3@28,14", "b: object 5,5 15x5 1@5,5 2@20,10"]);
        assert_eq!(dataset.skeletons()["object"].names(), ["1", "2", "3"]);
    }
}

#[test]
fn curves_and_scales_come_back_as_they_were_read() {
    let record = "LM=2\n10.00 30.00\n-1.00 -1.00\nCURVES=2\nPOINTS=1\n20.00 5.50\nPOINTS=2\n30.00 9.00\n40.00 8.00\n\
                  IMAGE=images/a.png\nID=frog\nSCALE=0.0125\n";
    let folder = with_file("a.tps", record);
    let example = folder.open("a.tps").unwrap().entries()[0].load().unwrap();
    let TpsPhoto { path, page, id, scale, .. } = TpsPhoto::list(folder.file("a.tps")).unwrap().remove(0).unwrap();
    let keypoints = example.objects[0].keypoints.as_ref().unwrap();
    let specimen = Specimen { keypoints, photo: &path, page, size: (80, 40), id: &id.unwrap(), scale, is_found: true };
    let written = specimen.record(&folder.file("b.tps")).replace('\r', "").replace('\\', "/");
    assert_eq!(written, format!("{record}COMMENT=found by aog\n"));

    folder.write("a.tps", format!("{record}LM=2\n1 1\n9 9\nCURVES=1\nPOINTS=1\n5 5\nIMAGE=b.png"));
    let uneven = folder.open("a.tps").unwrap();
    assert!(uneven.notes()[0].text.contains("curves are left out") && uneven.skeletons()["object"].names().len() == 2);
}

#[test]
fn faults_are_named() {
    let good = "LM=2\n1 1\n9 9\nIMAGE=a.png\n".repeat(2);
    assert_complains("a.tps", format!("{good}LM=2\n1 1\nIMAGE=b.png"), &["line 9", "announces"]);
    assert_complains(
        "a.tps",
        format!("{good}LM=3\n1 1\n2 2\n3 3\nIMAGE=b.png"),
        &["3 landmarks", "most specimens have 2"],
    );
    assert_complains("a.tps", "LM=2\n1 1\n9 9\nID=7", &["no `IMAGE=`"]);
    assert_complains("a.tps", "LM3=1\n1 1 1\n", &["3D"]);
    assert_complains("a.tps", "LM=0\nIMAGE=a.png\n", &["no specimen has landmarks"]);
    assert_complains("a.csv", "scorer,a,a,a\nbodyparts,n,n,n\ncoords,x,y,likelihood\n0,1,1,1", &["name no images"]);
}

#[test]
fn a_project_is_read_without_its_copies_and_predictions() {
    let folder = Folder::new();
    let headings = "scorer;;;me;me;me;me\nbodyparts;;;nose;nose;tail;tail\ncoords;;;x;y;x;y\n";
    for (video, x) in [("one", "1,5"), ("two", "2")] {
        fs::copy(folder.file("images/a.png"), folder.file(format!("labeled-data/{video}/img0.png"))).unwrap();
        let table = format!("{headings}labeled-data;{video};img0.png;{x};1;9;9\n");
        folder.write(format!("labeled-data/{video}/CollectedData_me.csv"), &table);
        folder.write("training-datasets/iteration-0/CollectedData_me.csv", &table);
    }
    folder.write(
        "labeled-data/one/machinelabels.csv",
        "scorer,a,a,a\nbodyparts,n,n,n\ncoords,x,y,likelihood\nimg0.png,1,1,1",
    );
    let expected = ["img0: object 1.5,1 7.5x8 nose@1.5,1 tail@9,9", "img0: object 2,1 7x8 nose@2,1 tail@9,9"];
    assert_eq!(contents(&folder.open("").unwrap()), expected);
}

#[test]
fn real_lengths_are_divided_by_their_scale_or_refused() {
    let record = "LM=2\n0.5 0.25\n2 1.5\nIMAGE=a.png\n";
    let folder = with_file("a.tps", format!("{record}SCALE=0.05"));
    assert_eq!(contents(&folder.open("a.tps").unwrap()), ["a: object 10,10 30x25 1@10,35 2@40,10"]);
    assert_complains("a.tps", record, &["real lengths", "no `SCALE`"]);
    assert_complains("a.tps", format!("{record}SCALE=0.001"), &["does not fit"]);
}

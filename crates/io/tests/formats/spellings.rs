//! The names of landmarks as people type them.

use serde_json::json;

use crate::{assert_notes, contents, with_file};

fn table(names: [[&str; 2]; 3]) -> String {
    let rows = |(photo, [one, other]): (&str, [&str; 2])| format!("{photo}.png,{one},2,3\n{photo}.png,{other},8,9\n");
    "image,point,x,y\n".to_owned() + &["a", "b", "empty"].into_iter().zip(names).map(rows).collect::<String>()
}

#[test]
fn case_spaces_and_the_form_of_accents_make_no_second_landmark() {
    let usual = ["wing tip", "côté"];
    let clean = contents(&with_file("p.csv", table([usual; 3])).open("").unwrap());
    let folder = with_file("p.csv", table([["WingTip", "co\u{302}te\u{301}"], usual, usual]));
    let dataset = folder.open("").unwrap();
    assert_eq!(contents(&dataset), clean);
    assert_eq!(dataset.skeletons()["object"].names(), usual);
    assert_notes(&dataset, "\"WingTip\" and \"wing tip\"");
}

#[test]
fn names_that_one_object_has_both_of_stay_two() {
    let folder = with_file("p.csv", table([["a", "A"], ["a", "b"], ["A", "b"]]));
    assert_eq!(folder.open("").unwrap().skeletons()["object"].names(), ["a", "A", "b"]);
}

#[test]
fn a_category_with_both_spellings_keeps_its_bones() {
    let object = |points: [u8; 9]| json!({"image_id": 0, "category_id": 0, "keypoints": points});
    let document = json!({
        "images": [{"id": 0, "file_name": "a.png"}],
        "categories": [{"id": 0, "name": "x", "keypoints": ["tip", "base", "Tip"], "skeleton": [[2, 3]]}],
        "annotations": [object([2, 3, 2, 8, 9, 2, 0, 0, 0]), object([0, 0, 0, 8, 9, 2, 4, 5, 2])],
    });
    let folder = with_file("annotations.json", document.to_string());
    let dataset = folder.open("").unwrap();
    assert_eq!(contents(&dataset), ["a: x 2,3 6x6 tip@2,3 base@8,9; x 4,5 4x4 tip@4,5 base@8,9"]);
    assert_eq!(dataset.skeletons()["x"].bones(), [[1, 0]]);
}

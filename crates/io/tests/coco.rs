//! Boxes and keypoints from COCO files.

use std::fs::{self, File};
use std::path::PathBuf;

use aog_io::{Cause, Dataset, Error, ReadSettings, write_image};
use aog_vision::{Annotation, Image, Keypoint, Point, Rect};
use proptest::prelude::*;
use serde_json::{Value, json};
use tempfile::TempDir;

const CATEGORIES: [&str; 4] = ["dog", "dog/ear", "dogé", "tv/monitor"];

struct Folder(TempDir);

impl Folder {
    fn with_photos(names: &[&str]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        names.iter().for_each(|name| write_image(folder.file(name), &Image::from_fn(80, 40, |_, _| [9; 3])).unwrap());
        folder
    }

    fn file(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn open(&self, contents: impl AsRef<[u8]>, classes: &[&str]) -> Result<Dataset, Error> {
        fs::write(self.file("annotations.json"), contents).unwrap();
        let mut settings = ReadSettings::default();
        settings.classes = classes.iter().map(|&class| class.to_owned()).collect();
        Dataset::open(self.0.path(), &settings)
    }
}

/// Images and categories have their places in the lists as ids.
fn document(photos: &[&str], annotations: &[Value]) -> String {
    let image = |(id, name)| json!({"id": id, "file_name": name, "width": 80, "height": 40});
    let category = |(id, name)| json!({"id": id, "name": name});
    json!({
        "images": photos.iter().enumerate().map(image).collect::<Value>(),
        "categories": CATEGORIES.iter().enumerate().map(category).collect::<Value>(),
        "annotations": annotations,
    })
    .to_string()
}

fn object(image: usize, category: usize) -> Value {
    json!({"image_id": image, "category_id": category, "bbox": [-2.5, 4, 20.25, 10]})
}

fn with(mut item: Value, field: &str, value: Value) -> Value {
    item[field] = value;
    item
}

/// Each photo's file name, followed by its labels.
fn contents(dataset: &Dataset) -> Vec<String> {
    let describe = |entry: &aog_io::Entry| {
        let labels: String = entry.load().unwrap().objects.iter().map(|object| format!(" {}", object.label)).collect();
        format!("{}{labels}", entry.path().file_name().unwrap().display())
    };
    dataset.entries().iter().map(describe).collect()
}

fn first_box(dataset: &Dataset) -> Rect {
    dataset.entries()[0].load().unwrap().objects[0].bounds
}

#[test]
fn only_photos_without_any_mark_are_known_to_be_empty() {
    let photos = ["a.png", "b.png", "crowd.png", "empty.png"];
    let crowd = with(object(2, 0), "iscrowd", json!(1));
    let text = document(&photos, &[object(0, 0), object(0, 1), object(0, 2), object(1, 3), crowd]);
    let folder = Folder::with_photos(&photos);
    let all = folder.open(&text, &[]).unwrap();
    assert_eq!(contents(&all), ["a.png dog dog/ear dogé", "b.png tv-monitor", "empty.png"]);
    assert_eq!(all.classes(), ["dog", "dogé", "tv-monitor"]);
    assert!(all.problems().is_empty() && !all.has_masks());
    assert_eq!(contents(&folder.open(&text, &["dog"]).unwrap()), ["a.png dog dog/ear", "empty.png"]);
    assert_eq!(contents(&folder.open(&text, &["tv/monitor"]).unwrap()), ["b.png tv-monitor", "empty.png"]);
    assert!(matches!(folder.open(&text, &["cat"]).unwrap_err().cause, Cause::UnknownClass { .. }));
}

#[test]
fn the_habits_of_tools_give_the_same_box() {
    let folder = Folder::with_photos(&["a.png"]);
    let plain = document(&["a.png"], &[object(0, 2)]);
    let changed = |field, value| document(&["a.png"], &[with(object(0, 2), field, value)]).into_bytes();
    let variants = [
        format!("\u{feff}{plain}").into_bytes(),
        format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        plain.chars().map(|letter| letter as u8).collect(),
        changed("bbox", json!([17.75, 14, -20.25, -10])),
        changed("bbox", json!(["-2.5", "4", "20.25", "10"])),
        changed("image_id", json!("0")),
        changed("category_id", json!(2.0)),
        changed("iscrowd", json!(false)),
    ];
    for variant in variants {
        let dataset = folder.open(variant, &[]).unwrap();
        assert_eq!((dataset.classes(), first_box(&dataset)), (vec!["dogé"], Rect::new(-2.5, 4.0, 20.25, 10.0)));
    }
}

#[test]
fn boxes_follow_a_resized_photo_but_not_a_turned_one() {
    let folder = Folder::with_photos(&["a.png"]);
    let sized = |width: usize, height: usize| {
        let mut document: Value = document(&["a.png"], &[object(0, 0)]).parse().unwrap();
        document["images"][0]["width"] = width.into();
        document["images"][0]["height"] = height.into();
        folder.open(document.to_string(), &[]).unwrap()
    };
    assert_eq!(first_box(&sized(160, 80)), Rect::new(-1.25, 2.0, 10.125, 5.0));
    assert_eq!(first_box(&sized(0, 0)), Rect::new(-2.5, 4.0, 20.25, 10.0));
    assert!(matches!(sized(40, 80).entries()[0].load().unwrap_err().cause, Cause::DeclaredSize { .. }));
}

#[test]
fn photos_are_found_where_tools_leave_them() {
    let cases = [
        ("labels.json", "a.png", "images/a.png"),
        ("labels.json", "a.png", "scans/a.png"),
        ("labels.json", r"scans\a.png", "scans/a.png"),
        ("labels.json", r"C:\Users\Zoë\scans\a.png", "scans/a.png"),
        ("labels.json", "/nowhere/a.png", "images/a.png"),
        ("annotations/all.JSON", "a.png", "images/a.png"),
        ("annotations/instances_val2017.json", "a.png", "val2017/a.png"),
    ];
    for (file, name, place) in cases {
        let folder = Folder::with_photos(&[place]);
        fs::write(folder.file(file), document(&[name], &[object(0, 0)])).unwrap();
        let dataset = Dataset::open(folder.file(file), &ReadSettings::default()).unwrap();
        assert_eq!(dataset.entries()[0].path(), folder.file(place));
    }
    let folder = Folder::with_photos(&["one/a.png", "two/a.png"]);
    let dataset = folder.open(document(&["a.png", "three/a.png", "/old/two/a.png"], &[]), &[]).unwrap();
    let causes: Vec<_> = dataset.problems().iter().map(|problem| &problem.cause).collect();
    assert!(matches!(causes[..], [Cause::AmbiguousPhoto { .. }, Cause::PhotoNotFound(_)]));
    assert_eq!(dataset.entries()[0].path(), folder.file("two/a.png"));
}

#[test]
fn a_bad_annotation_is_named_and_spoils_nothing_else() {
    let folder = Folder::with_photos(&["a.png", "b.png"]);
    let faults = [
        ("bbox", json!([1, 2, 0, 4]), "no area"),
        ("bbox", json!([1, 2, 3]), "four finite numbers"),
        ("bbox", json!([1, 2, 3, 1e99]), "four finite numbers"),
        ("bbox", json!([90, 2, 3, 4]), "outside"),
        ("bbox", Value::Null, "no `bbox`"),
        ("category_id", json!(9), "no category has the id 9"),
    ];
    for (field, value, words) in faults {
        let bad = with(with(object(1, 0), "id", json!(77)), field, value);
        let dataset = folder.open(document(&["a.png", "b.png"], &[object(0, 0), bad]), &[]).unwrap();
        assert_eq!(contents(&dataset), ["a.png dog"]);
        let [problem] = dataset.problems() else { panic!("{:?}", dataset.problems()) };
        let message = problem.to_string();
        assert!(message.contains("annotations.json: annotations[1] (id 77)") && message.contains(words), "{message}");
    }
}

#[test]
fn images_with_one_id_are_both_left_out() {
    let text =
        document(&["a.png", "b.png", "c.png"], &[object(0, 0)]).replacen(r#""id":1,"width""#, r#""id":0,"width""#, 1);
    let folder = Folder::with_photos(&["a.png", "b.png", "c.png"]);
    let dataset = folder.open(text, &[]).unwrap();
    assert_eq!((contents(&dataset), dataset.problems().len()), (vec!["c.png".to_owned()], 1));
}

#[test]
fn unusable_files_are_refused_with_the_cause() {
    let folder = Folder::with_photos(&[]);
    let cases =
        [("", "empty"), ("[{}]", "a list"), (r#"{"images": [{"#, "cut short"), (r#"{"shapes": []}"#, "`images`")];
    for (text, words) in cases {
        let message = folder.open(text, &[]).unwrap_err().to_string();
        assert!(message.contains("annotations.json") && message.contains(words), "{message}");
    }
    File::create(folder.file("huge.json")).unwrap().set_len((2 << 30) + 1).unwrap();
    let error = Dataset::open(folder.file("huge.json"), &ReadSettings::default()).unwrap_err();
    assert!(error.to_string().contains("2 GiB"));
}

proptest! {
    #[test]
    fn any_changed_byte_gives_an_error_or_sound_boxes(place: prop::sample::Index, byte: u8) {
        let mut bytes = document(&["a.png"], &[object(0, 0), object(0, 1)]).into_bytes();
        *place.get_mut(&mut bytes) = byte;
        let folder = Folder::with_photos(&["a.png"]);
        let dataset = folder.open(bytes, &[]);
        for example in dataset.iter().flat_map(Dataset::entries).flat_map(aog_io::Entry::load) {
            prop_assert!(example.objects.iter().all(|object| object.bounds.area().is_normal()));
        }
    }
}

/// A document of one dog, whose category and annotation get these further fields.
fn dog(category: Value, annotation: Value) -> Value {
    let mut document: Value = document(&["a.png"], &[object(0, 0)]).parse().unwrap();
    for (list, fields) in [("categories", category), ("annotations", annotation)] {
        document[list][0].as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    }
    document
}

fn leg() -> Value {
    json!({"keypoints": ["hip", "knee", "paw"], "skeleton": [[1, 2], [2, 3]]})
}

fn first_object(document: &Value) -> Annotation {
    let folder = Folder::with_photos(&["a.png"]);
    let dataset = folder.open(document.to_string(), &[]).unwrap();
    assert!(dataset.problems().is_empty(), "{:?}", dataset.problems());
    dataset.entries()[0].load().unwrap().objects.remove(0)
}

#[test]
fn keypoints_are_visible_hidden_or_unlabelled_and_follow_a_resized_photo() {
    let at = |x, y, visible| Some(Keypoint::new(Point::new(x, y), visible));
    let points = |document: &Value| first_object(document).keypoints.map(|keypoints| keypoints.points().to_vec());
    let labelled = |values| dog(leg(), json!({"keypoints": values}));
    let mut document = labelled(json!([4, 6, 2, null, null, 0, "10", 8, 1.0]));
    assert_eq!(points(&document), Some(vec![at(4.0, 6.0, true), None, at(10.0, 8.0, false)]));
    assert_eq!(points(&labelled(json!([[4, 6, 2], [0, 0, 0], [10, 8, 1]]))), points(&document));
    document["images"][0]["width"] = 160.into();
    document["images"][0]["height"] = 80.into();
    assert_eq!(points(&document), Some(vec![at(2.0, 3.0, true), None, at(5.0, 4.0, false)]));
    // A file without any 2 marks with 1 what is labelled.
    assert_eq!(points(&labelled(json!([4, 6, 1, 0, 0, 0, 0, 0, 0]))), Some(vec![at(4.0, 6.0, true), None, None]));
    assert_eq!([json!(vec![0; 9]), json!([]), Value::Null].map(|values| points(&labelled(values))), [None, None, None]);
}

#[test]
fn skeletons_are_read_as_tools_write_them() {
    let read = |category| {
        let object = first_object(&dog(category, json!({"keypoints": [4, 6, 2, 5, 20, 2, 10, 8, 2], "bbox": null})));
        assert_eq!(object.bounds, Rect::new(4.0, 6.0, 6.0, 14.0));
        let skeleton = object.keypoints.unwrap().skeleton().clone();
        (skeleton.names().join(" "), skeleton.bones().to_vec())
    };
    let names = "hip knee paw".to_owned();
    let bones = vec![[0, 1], [1, 2]];
    for skeleton in [json!([[1, 2], [2, 3]]), json!([[0, 1], [1, 2]]), json!([[1, 2], [2, 1], [2, 2], [2, 3]])] {
        assert_eq!(read(with(leg(), "skeleton", skeleton)), (names.clone(), bones.clone()));
    }
    assert_eq!(read(with(leg(), "skeleton", Value::Null)), (names, vec![]));
    assert_eq!(read(with(leg(), "keypoints", Value::Null)), ("point1 point2 point3".into(), bones));
    assert_eq!(read(json!({"keypoints": ["toe", "toe", ""]})).0, "toe toe-2 point3");
}

#[test]
fn bad_keypoints_are_named_with_their_place() {
    let sound = || json!({"keypoints": [4, 6, 2, 5, 20, 2, 10, 8, 2]});
    let cases = [
        (leg(), json!({"keypoints": [4, 6, 2]}), "annotations[0]: its `keypoints` are 3 numbers"),
        (json!({}), json!({"keypoints": [4, 6]}), "each point needs three"),
        (leg(), json!({"keypoints": "none"}), "not a list"),
        (leg(), json!({"keypoints": [4, 6, 2, 5, 20, 7, 10, 8, 2]}), "\"knee\" has v = 7"),
        (leg(), json!({"keypoints": [4, 6, 2, 5, 20, 2, null, 8, 2]}), "\"paw\" is at null, 8"),
        (leg(), json!({"keypoints": [4, 6, 2, 0, 0, 0, 0, 0, 0], "bbox": []}), "span no area"),
        (leg(), json!({"keypoints": [0.4, 0.6, 2, 0.5, 0.2, 2, 0, 0, 0]}), "must be in pixels"),
        (with(leg(), "skeleton", json!([[1, 4]])), sound(), "categories[0] (id 0): the bone [1,4]"),
        (json!({"skeleton": [[1, 4]]}), sound(), "category 0: the bone [1,4]"),
    ];
    let folder = Folder::with_photos(&["a.png"]);
    for (category, annotation, words) in cases {
        let dataset = folder.open(dog(category, annotation).to_string(), &[]).unwrap();
        assert!(matches!(dataset.problems(), [only] if only.to_string().contains(words)), "{:?}", dataset.problems());
    }
}

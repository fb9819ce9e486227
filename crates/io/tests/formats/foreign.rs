//! Images and videos of kinds that are not read, among labelled data.

use aog_io::write_image;
use aog_vision::Image;

use crate::folder::Folder;
use crate::{contents, problems, with_file};

const LINE: &str = "0 .5 .5 .5 .5";
const LABELME: &str = r#"{"shapes": [{"label": "dog", "shape_type": "rectangle", "points": [[1, 1], [9, 9]]}]}"#;
const VOC: &str = "<annotation><object><name>dog</name>\
                   <bndbox><xmin>1</xmin><ymin>1</ymin><xmax>9</xmax><ymax>9</ymax></bndbox></object></annotation>";

/// The problems and notes about `odd.jp2`, which must be one that says how to convert it.
#[track_caller]
fn assert_is_named_once(folder: &Folder) {
    let dataset = folder.open("").unwrap();
    let notes = dataset.notes().iter().map(|note| format!("{}: {}", note.path.display(), note.text));
    let said: Vec<_> = problems(&dataset).into_iter().chain(notes).filter(|it| it.contains("odd.")).collect();
    assert!(matches!(&said[..], [only] if only.contains("odd.jp2") && only.contains("magick")), "{said:?}");
}

#[test]
fn they_are_named_whether_or_not_they_have_labels() {
    for (place, extension, text) in [("labels/", "txt", LINE), ("", "json", LABELME), ("Annotations/", "xml", VOC)] {
        let folder = with_file("images/odd.jp2", "unknown");
        for stem in ["a", "b"] {
            folder.write(format!("{place}{stem}.{extension}"), text);
        }
        assert_is_named_once(&folder);
        folder.write(format!("{place}odd.{extension}"), text);
        assert_is_named_once(&folder);
    }
    let folder = with_file("odd.jp2", "unknown");
    for name in ["c.png", "c_masks.png"] {
        write_image(folder.file(name), &Image::from_fn(20, 20, |x, y| [if x.max(y) < 8 { 255 } else { 0 }; 3]))
            .unwrap();
    }
    assert_is_named_once(&folder);
}

#[test]
fn labels_find_their_photo_once_it_is_converted() {
    for name in ["images/odd.jp2", "/old/odd.jp2"] {
        let folder = with_file("images/odd.jp2", "unknown");
        folder.write("t.csv", format!("image,label,x,y,w,h\n{name},dog,1,1,8,8"));
        assert_is_named_once(&folder);
        std::fs::copy(folder.file("images/a.png"), folder.file("images/odd.png")).unwrap();
        assert_eq!(contents(&folder.open("").unwrap()), ["odd: dog 1,1 8x8"]);
    }
}

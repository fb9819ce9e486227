//! Pascal VOC's XML for one photo, and dlib's for a set.

use aog_draw::Text;
use aog_vision::{Keypoints, Rect};

use super::labelled::Labelled;
use crate::classes::Classes;
use crate::export::json::LENGTH_DECIMALS;
use crate::export::rounded;

const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;

/// Each box with its class and keypoints, and whether it is ignored.
fn boxes(photo: &Labelled) -> impl Iterator<Item = (&str, Rect, Option<&Keypoints>, bool)> {
    let objects = photo.objects.iter().map(|it| (it.label.as_str(), it.bounds, it.keypoints.as_ref(), false));
    objects.chain(photo.ignored.iter().map(|it| (it.label.as_str(), it.bounds, None, true)))
}

pub(super) fn voc(photo: &Labelled, classes: &Classes) -> String {
    let object = |(label, bounds, _, is_ignored): (&str, Rect, _, bool)| {
        let [start, _, end, _] = bounds.corners();
        let [left, top, right, bottom] = [start.x, start.y, end.x, end.y].map(|edge| rounded(edge, LENGTH_DECIMALS));
        // An object needs a name, so a region for every class stands once for each.
        let names = if label.is_empty() { classes.labels.iter().map(String::as_str).collect() } else { vec![label] };
        names.into_iter().map(Text).map(move |name| format!(
            "  <object><name>{name}</name><difficult>{}</difficult><bndbox><xmin>{left}</xmin><ymin>{top}</ymin>\
             <xmax>{right}</xmax><ymax>{bottom}</ymax></bndbox></object>\n",
            u8::from(is_ignored)
        )).collect::<String>()
    };
    let (width, height) = photo.size;
    format!(
        "{DECLARATION}\n<annotation>\n  <filename>{}</filename>\n  \
         <size><width>{width}</width><height>{height}</height><depth>3</depth></size>\n{}</annotation>\n",
        Text(&photo.file_name()),
        boxes(photo).map(object).collect::<String>()
    )
}

/// dlib reads whole pixels only.
pub(super) fn dlib(photos: &[(String, &Labelled)]) -> String {
    let object =
        |(label, Rect { x, y, width, height }, keypoints, is_ignored): (&str, Rect, Option<&Keypoints>, bool)| {
            let named = keypoints.into_iter().flat_map(|all| all.skeleton().names().iter().zip(all.points()));
            let placed = named.filter_map(|(name, point)| Some((Text(name), point.as_ref()?.position)));
            let parts: String =
                placed.map(|(name, at)| format!(r#"<part name="{name}" x="{:.0}" y="{:.0}"/>"#, at.x, at.y)).collect();
            let place =
                format!(r#"top="{y:.0}" left="{x:.0}" width="{:.0}" height="{:.0}""#, width.max(1.0), height.max(1.0));
            let ignore = if is_ignored { r#" ignore="1""# } else { "" };
            format!("    <box {place}{ignore}><label>{}</label>{parts}</box>\n", Text(label))
        };
    let image = |(path, photo): &(String, &Labelled)| {
        format!("  <image file=\"{}\">\n{}  </image>\n", Text(path), boxes(photo).map(object).collect::<String>())
    };
    format!(
        "{DECLARATION}\n<dataset>\n<images>\n{}</images>\n</dataset>\n",
        photos.iter().map(image).collect::<String>()
    )
}

//! A table of labels: a row for each object, with its box and its keypoints.

use aog_vision::{Keypoints, Rect};

use super::labelled::Labelled;
use crate::classes::Classes;
use crate::export::json::{LENGTH_DECIMALS, triple};
use crate::export::rounded;
use crate::export::table::{as_text, byte_order_mark};

pub(super) fn rows(photos: &[(String, &Labelled)], classes: &Classes) -> csv::Result<Vec<u8>> {
    let mut names = Vec::new();
    for name in classes.skeletons.values().flat_map(|skeleton| skeleton.names()) {
        names.extend((!names.contains(&name)).then_some(name));
    }
    let mut bytes = byte_order_mark(classes.has_accents() || photos.iter().any(|it| !it.0.is_ascii())).to_vec();
    let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(&mut bytes);
    let of_points = names.iter().flat_map(|name| ["x", "y", "visible"].map(|cell| format!("{}_{cell}", as_text(name))));
    table.serialize((["image", "label", "xmin", "ymin", "xmax", "ymax", "ignore"], of_points.collect::<Vec<_>>()))?;
    for (path, photo) in photos {
        let mut row = |label: &str, bounds: Option<Rect>, keypoints: Option<&Keypoints>, is_ignored: bool| {
            let edges = bounds.map(|it| [it.x, it.y, it.x + it.width, it.y + it.height]);
            let edges = [0, 1, 2, 3].map(|at| edges.map(|edges| rounded(edges[at], LENGTH_DECIMALS)));
            let point = |name: &&String| {
                let all = keypoints?;
                all.points()[all.skeleton().names().iter().position(|own| own == *name)?].as_ref().map(triple)
            };
            let cells = names.iter().map(point).map(|it| (it.map(|it| it.0), it.map(|it| it.1), it.map(|it| it.2 > 0)));
            table.serialize((path, as_text(label), edges, bounds.map(|_| is_ignored), cells.collect::<Vec<_>>()))
        };
        photo.objects.iter().try_for_each(|it| row(&it.label, Some(it.bounds), it.keypoints.as_ref(), false))?;
        photo.ignored.iter().try_for_each(|it| row(&it.label, Some(it.bounds), None, true))?;
        if photo.objects.is_empty() && photo.ignored.is_empty() {
            row("", None, None, false)?;
        }
    }
    table.flush()?;
    drop(table);
    Ok(bytes)
}

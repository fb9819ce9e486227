//! Labels that are pictures: instance masks, and the label images of scenes.

use std::collections::BTreeMap;
use std::path::Path;

use aog_io::{Instances, write_image};

use super::labelled::Labelled;
use crate::classes::Classes;
use crate::error::Result;
use crate::export::table::as_text;
use crate::files::create_parent;

pub(super) fn write_masks(set: &Path, photo: &Labelled) -> Result<()> {
    let mut by_class = BTreeMap::<_, Vec<_>>::new();
    for object in photo.objects.iter().filter(|object| object.mask.is_some() && !object.label.contains('/')) {
        by_class.entry(folder_name(&object.label)).or_default().push(object.mask.as_ref());
    }
    for (class, masks) in by_class {
        let file = set.join("masks").join(class).join(format!("{}.png", photo.name));
        create_parent(&file)?;
        Instances::new(photo.size.0, photo.size.1, masks).write(file)?;
    }
    Ok(())
}

/// A name that is one visible folder on every system.
fn folder_name(label: &str) -> String {
    let is_unfit =
        |(at, letter): (usize, char)| letter.is_control() || r#"\:*?"<>|"#.contains(letter) || (at, letter) == (0, '.');
    label.char_indices().map(|it| if is_unfit(it) { '_' } else { it.1 }).collect()
}

pub(super) fn write_scene(set: &Path, photo: &Labelled) -> Result<()> {
    let Some(scene) = &photo.scene else { return Ok(()) };
    let file = set.join("labels").join(format!("{}.png", photo.name));
    create_parent(&file)?;
    Ok(write_image(file, &scene.labels.painted(&scene.classes))?)
}

pub(super) fn legend(classes: &Classes) -> csv::Result<Vec<u8>> {
    let mut rows: Vec<_> =
        classes.scene.iter().flat_map(|all| all.iter()).map(|it| (as_text(&it.name), it.colour, 0)).collect();
    rows.extend(rows.iter().all(|row| row.1 != [0; 3]).then(|| ("void".into(), [0; 3], 1)));
    let mut bytes = b"name,r,g,b,ignore\n".to_vec();
    let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(&mut bytes);
    rows.iter().try_for_each(|row| table.serialize(row))?;
    table.flush()?;
    drop(table);
    Ok(bytes)
}

//! Two classes of Caltech-101, with their outlines filled to masks.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context as _, Result, bail};
use aog::Mask;
use aog::io::{Dataset, ReadSettings, write_mask};
use matfile::{MatFile, NumericData};
use serde_json::json;

use super::files::{holds, labelled, numbered};
use super::set::{Set, Source, Target};

pub(super) const SET: Set =
    Set { name: "animals", is_in: |folder| holds(folder, &["elephant/annotation_0001.mat"]), convert };

/// Each class, and the numbers that the recorded figures were measured without.
const CLASSES: [(&str, [usize; 3]); 2] = [("elephant", [62, 63, 64]), ("butterfly", [75, 76, 77])];

fn convert(source: &Source, target: &mut Target) -> Result<()> {
    let photos = source.folders.iter().find(|folder| holds(folder, &["elephant/image_0001.jpg"]));
    let photos = photos.context("its photos are missing: unpack 101_ObjectCategories.tar.gz beside it")?;
    for (class, dropped) in CLASSES {
        for (number, photo) in numbered(&photos.join(class), "image_", ".jpg")? {
            if dropped.contains(&number) {
                continue;
            }
            let place = number - dropped.iter().filter(|&&dropped| dropped < number).count();
            let split = format!("{class}/{}", ["dev", "train"][place % 2]);
            let file = source.top.join(format!("{class}/annotation_{number:04}.mat"));
            let mask = outline(&file).and_then(|outline| filled(&outline, &photo));
            let mask = mask.with_context(|| format!("cannot make a mask of {}", file.display()))?;
            write_mask(target.file(&format!("{split}/masks"), &format!("image_{number:04}.png"))?, &mask)?;
            target.copy(&photo, &format!("{split}/images"))?;
            target.count(&split);
        }
    }
    Ok(())
}

/// The x and the y of each corner in turn. The file counts them from the corner of a box.
fn outline(file: &Path) -> Result<Vec<f64>> {
    let file = MatFile::parse(File::open(file)?)?;
    let numbers = |name| match file.find_by_name(name).map(|array| array.data()) {
        Some(NumericData::Double { real, .. }) => Ok(real),
        _ => bail!("it has no {name} of doubles"),
    };
    let [top, _, left, _] = numbers("box_coord")?[..] else { bail!("its box_coord is not four numbers") };
    Ok(numbers("obj_contour")?.as_chunks().0.iter().flat_map(|&[x, y]| [left + x, top + y]).collect())
}

/// By way of a COCO file, so that it is filled as any user's polygon is.
fn filled(outline: &[f64], photo: &Path) -> Result<Mask> {
    let coco = json!({
        "images": [{"id": 1, "file_name": std::path::absolute(photo)?.to_string_lossy()}],
        "annotations": [{"id": 1, "image_id": 1, "category_id": 1, "segmentation": [outline]}],
        "categories": [{"id": 1, "name": "animal"}],
    });
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("outline.json");
    fs::write(&file, coco.to_string())?;
    let mut example = labelled(&Dataset::open(file, &ReadSettings::default())?, photo)?;
    example.objects.pop().and_then(|object| object.mask).context("its outline encloses nothing")
}

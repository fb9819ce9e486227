//! Three classes of Caltech-101, and its backgrounds.

use anyhow::Result;

use super::files::{holds, numbered};
use super::set::{Set, Source, Target};

pub(super) const SET: Set = Set { name: "caltech", is_in: |folder| holds(folder, &["BACKGROUND_Google"]), convert };

const CLASSES: [(&str, &str); 4] =
    [("Faces", "faces"), ("Motorbikes", "motorbikes"), ("airplanes", "airplanes"), ("BACKGROUND_Google", "background")];
/// Images are dealt to these in turn, and every fourth is left out.
const SPLITS: [&str; 3] = ["train", "dev", "test"];
const PER_SPLIT: usize = 100;

fn convert(source: &Source, target: &mut Target) -> Result<()> {
    for (published, class) in CLASSES {
        for (number, photo) in numbered(&source.top.join(published), "image_", ".jpg")? {
            let index = number.checked_sub(1).filter(|&index| index < 4 * PER_SPLIT);
            let Some(split) = index.and_then(|index| SPLITS.get(index % 4)) else { continue };
            target.copy(&photo, &format!("{split}/{class}"))?;
            target.count(split);
        }
    }
    Ok(())
}

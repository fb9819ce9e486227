//! The Weizmann horses.

use anyhow::Result;

use super::files::{file_name, holds, numbered};
use super::set::{Set, Source, Target};

pub(super) const SET: Set = Set { name: "horses", is_in: |folder| holds(folder, &["rgb", "figure_ground"]), convert };

/// The last is a black image, and the others repeat earlier ones.
const DROPPED: [usize; 10] = [18, 146, 171, 203, 205, 219, 264, 274, 294, 318];

fn convert(source: &Source, target: &mut Target) -> Result<()> {
    for (number, photo) in numbered(&source.top.join("rgb"), "horse", ".jpg")? {
        let Some(split) = split(number) else { continue };
        target.copy(&photo, &format!("{split}/images"))?;
        target.copy(&source.top.join("figure_ground").join(file_name(&photo)), &format!("{split}/masks"))?;
        target.count(split);
    }
    Ok(())
}

fn split(number: usize) -> Option<&'static str> {
    let split = match number - DROPPED.iter().filter(|&&dropped| dropped < number).count() {
        ..=50 => "train",
        51..=150 => "dev",
        _ => "test",
    };
    (!DROPPED.contains(&number)).then_some(split)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_whole_set_has_its_documented_splits() {
        let count = |name| (1..=328).filter(|&number| super::split(number) == Some(name)).count();
        assert_eq!(["train", "dev", "test"].map(count), [50, 100, 168]);
        assert_eq!([51, 52].map(super::split), [Some("train"), Some("dev")]);
    }
}

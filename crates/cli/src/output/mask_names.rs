//! A mask name for each image, no two alike.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

/// `STEM.png`; where stems clash, the path below the folder that all clashing images share, with `.png` added.
pub(super) fn mask_names(images: &[PathBuf]) -> Vec<PathBuf> {
    let stem = |image: &Path| PathBuf::from(image.file_stem().unwrap_or_default());
    let mut uses = HashMap::<_, usize>::new();
    images.iter().for_each(|image| *uses.entry(folded(&stem(image))).or_default() += 1);
    let clashes = |image: &Path| uses[&folded(&stem(image))] > 1;
    let shared = shared_depth(images.iter().filter(|image| clashes(image)).filter_map(|image| image.parent()));
    let long_name = |image: &Path| -> PathBuf {
        image.components().skip(shared).filter(|component| matches!(component, Component::Normal(_))).collect()
    };
    let mut taken = HashSet::new();
    let unique = |image: &PathBuf| {
        let base = if clashes(image) { long_name(image) } else { stem(image) };
        let (mut name, mut number) = (base.with_added_extension("png"), 1);
        while !taken.insert(folded(&name)) {
            number += 1;
            name = base.with_added_extension(format!("{number}.png"));
        }
        name
    };
    images.iter().map(unique).collect()
}

/// Many file systems ignore case.
fn folded(name: &Path) -> String {
    name.to_string_lossy().to_lowercase()
}

/// The number of leading components that all folders have in common.
fn shared_depth<'a>(mut folders: impl Iterator<Item = &'a Path>) -> usize {
    let Some(first) = folders.next() else { return 0 };
    let in_common =
        |other: &Path| first.components().zip(other.components()).take_while(|(one, other)| one == other).count();
    folders.map(in_common).min().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(pairs: &[(&str, &str)]) {
        let (images, names): (Vec<PathBuf>, Vec<PathBuf>) =
            pairs.iter().map(|&(image, name)| (image.into(), name.into())).unzip();
        assert_eq!(mask_names(&images), names);
    }

    #[test]
    fn only_clashing_stems_keep_folders_and_extensions() {
        check(&[("/p/a/x.jpg", "a/x.jpg.png"), ("/p/b/x.jpg", "b/x.jpg.png"), ("/q/y.1.jpg", "y.1.png")]);
        check(&[("/p/x.jpg", "x.jpg.png"), ("/p/X.png", "X.png.png")]);
    }

    #[test]
    fn long_names_that_clash_again_are_numbered() {
        check(&[("/p/x.jpg", "x.jpg.png"), ("/p/x.JPG", "x.JPG.2.png"), ("/p/x.jpg.bmp", "x.jpg.3.png")]);
    }

    #[test]
    fn no_name_leads_out_of_the_folder() {
        check(&[("/p/../x.jpg", "p/x.jpg.png"), ("/x.jpg", "x.jpg.png")]);
    }
}

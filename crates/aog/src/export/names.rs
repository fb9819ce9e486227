//! A name for each image's own output files, no two alike.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use crate::pages::Page;

/// `STEM.png`, and `STEM.page2.png` for later pages. Where stems clash, the stem is the path below the folder that all
/// clashing images share.
pub(crate) fn output_names(pages: &[Page]) -> Vec<PathBuf> {
    let stem = |image: &Path| PathBuf::from(image.file_stem().unwrap_or_default());
    let mut users = HashMap::<_, HashSet<_>>::new();
    pages.iter().for_each(|page| _ = users.entry(folded(&stem(&page.file))).or_default().insert(&page.file));
    let clashes = |image: &Path| users[&folded(&stem(image))].len() > 1;
    let shared = shared_depth(pages.iter().filter(|page| clashes(&page.file)).filter_map(|page| page.file.parent()));
    let long_name = |image: &Path| -> PathBuf {
        image.components().skip(shared).filter(|component| matches!(component, Component::Normal(_))).collect()
    };
    let mut taken = HashSet::new();
    let unique = |Page { file, number }: &Page| {
        let mut base = if clashes(file) { long_name(file) } else { stem(file) };
        if *number > 1 {
            base.add_extension(format!("page{number}"));
        }
        let mut name = base.with_added_extension("png");
        let mut number = 1;
        while !taken.insert(folded(&name)) {
            number += 1;
            name = base.with_added_extension(format!("{number}.png"));
        }
        name
    };
    pages.iter().map(unique).collect()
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
        let (pages, names): (Vec<Page>, Vec<PathBuf>) =
            pairs.iter().map(|&(file, name)| (Page { file: file.into(), number: 1 }, name.into())).unzip();
        assert_eq!(output_names(&pages), names);
    }

    #[test]
    fn the_pages_of_one_file_do_not_clash() {
        let pages = [1, 2].map(|number| Page { file: "/p/x.tif".into(), number });
        assert_eq!(output_names(&pages), ["x.png", "x.page2.png"].map(PathBuf::from));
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

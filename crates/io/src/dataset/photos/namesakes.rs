//! The photos of one stem, sorted by their folders from the innermost, so that those that end alike are found by halving.

use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

/// The folded names of the folders above a file, from the innermost.
pub(super) type Folders = Rc<[String]>;

pub(super) struct Namesakes(Vec<(Folders, PathBuf)>);

impl Namesakes {
    pub(super) fn new(mut photos: Vec<(Folders, PathBuf)>) -> Self {
        photos.sort();
        Self(photos)
    }

    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    pub(super) fn path(&self, place: usize) -> &PathBuf {
        &self.0[place].1
    }

    /// The places of those that share the most folders with `wanted`, if that is at least `least`.
    pub(super) fn nearest(&self, wanted: &[String], least: usize) -> Option<Range<usize>> {
        let sharing = |depth: usize| {
            let order = |(folders, _): &(Folders, PathBuf)| folders[..depth.min(folders.len())].cmp(&wanted[..depth]);
            self.0.partition_point(|it| order(it).is_lt())..self.0.partition_point(|it| order(it).is_le())
        };
        (least..=wanted.len()).map(sharing).take_while(|places| !places.is_empty()).last()
    }
}

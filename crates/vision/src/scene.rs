//! A class for every pixel.

use std::sync::Arc;

use crate::Image;
use crate::conventions::nearest;

const VOID: u8 = u8::MAX;

/// A class for each pixel, or none for a *void* one. It has at least one pixel.
#[derive(Clone, PartialEq, Eq)]
pub struct LabelMap {
    width: usize,
    labels: Vec<u8>,
}

impl LabelMap {
    /// Classes are numbered from 0 to below this.
    pub const MAX_CLASSES: usize = VOID as usize;

    /// Labels each pixel from its column and row. A side of zero is raised to one, and a number beyond the limit is
    /// void.
    pub fn from_fn(width: usize, height: usize, mut class: impl FnMut(usize, usize) -> Option<usize>) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        let mut labels = Vec::with_capacity(width * height);
        for y in 0..height {
            labels.extend((0..width).map(|x| class(x, y).and_then(|class| class.try_into().ok()).unwrap_or(VOID)));
        }
        Self { width, labels }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.labels.len() / self.width
    }

    /// The class at a column and row; none in the void and beyond the map.
    #[inline]
    pub fn get(&self, x: usize, y: usize) -> Option<usize> {
        let label = *self.labels.get(y.checked_mul(self.width)?.checked_add(x)?)?;
        (x < self.width && label != VOID).then_some(label.into())
    }

    /// The pixels of each class, up to the last that occurs.
    pub fn areas(&self) -> Vec<usize> {
        let mut areas = vec![0; Self::MAX_CLASSES + 1];
        self.labels.iter().for_each(|&label| areas[usize::from(label)] += 1);
        areas.truncate(areas[..Self::MAX_CLASSES].iter().rposition(|&area| area > 0).map_or(0, |last| last + 1));
        areas
    }

    /// The same labels at another resolution, by the nearest pixel.
    pub fn resized(&self, width: usize, height: usize) -> Self {
        let under = |from: usize, to: usize| -> Vec<usize> {
            (0..from.max(1)).map(|at| nearest(at, from.max(1), to)).collect()
        };
        let (columns, rows) = (under(width, self.width), under(height, self.height()));
        Self::from_fn(width, height, |x, y| self.get(columns[x], rows[y]))
    }

    /// The map in the colours of these classes. The void is black.
    pub fn painted(&self, classes: &[SceneClass]) -> Image {
        let colour = |x, y| Some(classes.get(self.get(x, y)?)?.colour);
        Image::from_fn(self.width, self.height(), |x, y| colour(x, y).unwrap_or_default())
    }
}

impl std::fmt::Debug for LabelMap {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "LabelMap({}×{}, areas {:?})", self.width, self.height(), self.areas())
    }
}

/// What the pixels of a scene may be.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SceneClass {
    /// Its name.
    pub name: String,
    /// Its colour in label images.
    pub colour: [u8; 3],
}

impl SceneClass {
    /// A class from its name and colour.
    pub fn new(name: impl Into<String>, colour: [u8; 3]) -> Self {
        Self { name: name.into(), colour }
    }
}

/// The class of every pixel of a photo, as it was labelled or found.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scene {
    /// The classes, in the order of their numbers.
    pub classes: Arc<[SceneClass]>,
    /// They cover the whole photo. Found ones have its size, and no void.
    pub labels: LabelMap,
    /// What each level of a model's tree made of the photo, from the root down. Each covers the whole photo.
    pub levels: Vec<LabelMap>,
}

impl Scene {
    /// A scene without levels.
    pub fn new(classes: Arc<[SceneClass]>, labels: LabelMap) -> Self {
        Self { classes, labels, levels: Vec::new() }
    }

    /// Each class that occurs with its share of all pixels, the largest first.
    pub fn shares(&self) -> Vec<(&SceneClass, f64)> {
        let pixels = (self.labels.width() * self.labels.height()) as f64;
        let present = self.classes.iter().zip(self.labels.areas()).filter(|&(_, area)| area > 0);
        let mut shares: Vec<_> = present.map(|(class, area)| (class, area as f64 / pixels)).collect();
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        shares
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_void_has_no_class_and_no_area() {
        let map = LabelMap::from_fn(4, 2, |x, _| [Some(2), None, Some(255), Some(0)][x]);
        assert_eq!([0, 1, 2, 3, 4].map(|x| map.get(x, 0)), [Some(2), None, None, Some(0), None]);
        assert_eq!(
            (map.areas(), map.resized(8, 3).areas(), map.resized(2, 1).areas()),
            (vec![2, 0, 2], vec![6, 0, 6], vec![1])
        );
    }
}

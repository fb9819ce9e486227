//! The confusion matrix of pixel classes, and its accuracies and IoUs.

use crate::{LabelMap, Scene};

/// The confusion of labelled with found classes, in pixels. Classes are paired by name, and void pixels count for
/// nothing. The default has seen none.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LabelScores {
    names: Vec<String>,
    /// (labelled, found).
    counts: Vec<Vec<u64>>,
    /// The labelled pixels of each class, with those that were found void.
    totals: Vec<u64>,
}

impl LabelScores {
    /// Compares one photo's labels, at the resolution of the truth.
    pub fn of_image(truth: &Scene, found: &Scene) -> Self {
        let mut scores = Self::default();
        let [rows, columns] = [truth, found].map(|scene| scores.places(scene.classes.iter().map(|class| &class.name)));
        let (width, height) = (truth.labels.width(), truth.labels.height());
        let found = found.labels.resized(width, height);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let place = |labels: &LabelMap, places: &[usize]| places.get(labels.get(x, y)?).copied();
            if let Some(row) = place(&truth.labels, &rows) {
                scores.totals[row] += 1;
                place(&found, &columns).into_iter().for_each(|column| scores.counts[row][column] += 1);
            }
        }
        scores
    }

    /// Adds the scores of other photos.
    pub fn merge(&mut self, other: &Self) {
        let places = self.places(&other.names);
        for ((&row, counts), total) in places.iter().zip(&other.counts).zip(&other.totals) {
            self.totals[row] += total;
            places.iter().zip(counts).for_each(|(&column, count)| self.counts[row][column] += count);
        }
    }

    /// The names of the classes. Their places are the numbers that the other methods take.
    pub fn classes(&self) -> &[String] {
        &self.names
    }

    /// The pixels that are labelled as a class.
    pub fn pixels(&self, class: usize) -> u64 {
        self.totals.get(class).copied().unwrap_or(0)
    }

    /// The share of one class's labelled pixels that were found to be another; none if it has none.
    pub fn confusion(&self, labelled: usize, found: usize) -> Option<f64> {
        ratio(*self.counts.get(labelled)?.get(found)?, self.pixels(labelled))
    }

    /// The share of a class's labelled pixels that are right; none if it has none.
    pub fn accuracy(&self, class: usize) -> Option<f64> {
        self.confusion(class, class)
    }

    /// The intersection over union of a class's labelled and found pixels; none if it has no labelled ones.
    pub fn iou(&self, class: usize) -> Option<f64> {
        self.accuracy(class)?;
        let both = self.counts[class][class];
        let found = self.counts.iter().map(|row| row[class]).sum::<u64>();
        ratio(both, self.pixels(class) + found - both)
    }

    /// The share of all labelled pixels that are right; 0 without any.
    pub fn pixel_accuracy(&self) -> f64 {
        let right = self.counts.iter().enumerate().map(|(class, row)| row[class]).sum();
        ratio(right, self.totals.iter().sum()).unwrap_or(0.0)
    }

    /// The mean [`accuracy`](Self::accuracy) of the labelled classes.
    pub fn class_mean(&self) -> f64 {
        self.mean(Self::accuracy)
    }

    /// The mean [`iou`](Self::iou) of the labelled classes.
    pub fn mean_iou(&self) -> f64 {
        self.mean(Self::iou)
    }

    fn mean(&self, figure: fn(&Self, usize) -> Option<f64>) -> f64 {
        let figures: Vec<f64> = (0..self.names.len()).filter_map(|class| figure(self, class)).collect();
        figures.iter().sum::<f64>() / figures.len().max(1) as f64
    }

    /// The place of each name. New ones are added.
    fn places<'a>(&mut self, names: impl IntoIterator<Item = &'a String>) -> Vec<usize> {
        let mut place = |name: &String| {
            self.names.iter().position(|known| known == name).unwrap_or_else(|| {
                self.names.push(name.clone());
                self.names.len() - 1
            })
        };
        let places = names.into_iter().map(&mut place).collect();
        let count = self.names.len();
        self.totals.resize(count, 0);
        self.counts.resize(count, Vec::new());
        self.counts.iter_mut().for_each(|row| row.resize(count, 0));
        places
    }
}

fn ratio(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SceneClass;

    fn scene(names: &str, pixels: &str) -> Scene {
        let labels = LabelMap::from_fn(pixels.len(), 1, |x, _| names.find(&pixels[x..=x]));
        Scene::new(names.chars().map(|name| SceneClass::new(name, [0; 3])).collect(), labels)
    }

    #[test]
    fn figures_equal_those_counted_by_hand() {
        let mut scores = LabelScores::of_image(&scene("abc", "aaab.."), &scene("dba", "aabbdd"));
        scores.merge(&LabelScores::of_image(&scene("ba", "ab"), &scene("abd", "aaad")));
        assert_eq!(scores.classes(), ["a", "b", "c", "d"]);
        assert_eq!([0, 1, 2, 3].map(|class| scores.iou(class)), [Some(0.75), Some(1.0 / 3.0), None, None]);
        assert_eq!(
            (scores.pixel_accuracy(), scores.class_mean(), scores.confusion(1, 3)),
            (4.0 / 6.0, 0.625, Some(0.5))
        );
    }
}

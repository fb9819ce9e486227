//! What a model is asked to search for.

use crate::error::require;
use crate::{Error, Findings, Rect, Region};

/// Which turns of the object to search.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum Rotation {
    /// The turns that the model saw in training. Symbols are also tried at right angles, and landmarks at other turns
    /// where those fit poorly.
    #[default]
    AsTrained,
    /// Only upright.
    None,
    /// Up to this many degrees either way; 180 is every turn.
    Within(f32),
    /// The four right angles.
    Quarters,
}

/// How to search an image. Start from [`default`](Self::default) and change fields.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ParseSettings {
    /// Which turns to search.
    pub rotation: Rotation,
    /// The least and greatest length of the object's longer side, in pixels. By default, from a third to three
    /// times the sizes that training saw.
    pub size: Option<(f32, f32)>,
    /// Whether to search mirror images too.
    pub mirror: bool,
    /// The least score of an accepted object; 0 is the model's own threshold.
    pub threshold: f32,
    /// Scores every part at every place, instead of only near the places that the larger parts suggest.
    pub exact: bool,
    /// The classes to report; all if empty. The others still claim their objects, so that those are not mistaken.
    pub classes: Vec<String>,
    /// Objects are reported only if their middle lies in one of these; anywhere if there are none.
    pub regions: Vec<Region>,
    /// Objects whose middle lies in one of these are not reported.
    pub excluded: Vec<Region>,
}

impl Default for ParseSettings {
    fn default() -> Self {
        Self {
            rotation: Rotation::AsTrained,
            size: None,
            mirror: true,
            threshold: 0.0,
            exact: false,
            classes: Vec::new(),
            regions: Vec::new(),
            excluded: Vec::new(),
        }
    }
}

impl ParseSettings {
    /// Checks that every setting is in range.
    pub fn check(&self) -> Result<(), Error> {
        if let Rotation::Within(degrees) = self.rotation {
            require((0.0..=180.0).contains(&degrees), "rotation", "from 0 to 180 degrees")?;
        }
        if let Some((least, greatest)) = self.size {
            let ordered = 1.0 <= least && least <= greatest && greatest.is_finite();
            require(ordered, "size", "two lengths of at least one pixel, the smaller first")?;
        }
        require(self.regions.iter().chain(&self.excluded).all(Region::has_area), "a region", "a box with an area")?;
        require(!self.threshold.is_nan(), "threshold", "a number")
    }

    /// Whether a class is reported.
    pub fn wants(&self, label: &str) -> bool {
        self.classes.is_empty() || self.classes.iter().any(|class| class == label)
    }

    /// Whether an object with this box is reported, in an image of this frame.
    pub fn covers(&self, bounds: &Rect, frame: &Rect) -> bool {
        let holds = |region: &Region| region.in_frame(frame).holds(bounds.centre());
        (self.regions.is_empty() || self.regions.iter().any(holds)) && !self.excluded.iter().any(holds)
    }

    /// Boxes that make up the part of a frame in which nothing is reported.
    pub fn left_out(&self, frame: &Rect) -> Vec<Rect> {
        let boxes = self.regions.iter().chain(&self.excluded).map(|region| region.in_frame(frame).intersection(frame));
        let corners: Vec<_> = boxes.filter(|it| it.area() > 0.0).chain([*frame]).flat_map(|it| it.corners()).collect();
        let [columns, rows] = [corners.iter().map(|it| it.x).collect(), corners.iter().map(|it| it.y).collect()].map(
            |mut edges: Vec<f32>| {
                aog_numeric::sort_by_number(&mut edges, |&edge| edge);
                edges.dedup();
                edges
            },
        );
        let cell = |x: &[f32], y: &[f32]| Rect::new(x[0], y[0], x[1] - x[0], y[1] - y[0]);
        let cells = rows.windows(2).flat_map(|y| columns.windows(2).map(move |x| cell(x, y)));
        cells.filter(|cell| !self.covers(cell, frame)).collect()
    }

    /// Drops the finds of other classes and places than are asked for.
    pub fn restrict(&self, findings: &mut Findings, frame: &Rect) {
        for finds in [&mut findings.objects, &mut findings.near_misses] {
            finds.retain(|found| self.wants(&found.label) && self.covers(&found.bounds, frame));
        }
    }
}

//! The levels of the image pyramid at each turn, cut into tiles.

use aog_vision::{Point, Pose, Rect};

use crate::{Class, Range};

/// One tile of the image at one size and turn.
///
/// The tiles of a level divide the places where an object's middle may lie, so a model reads as far around its tile as
/// its objects reach.
#[derive(Debug, Clone, PartialEq)]
pub struct View {
    /// Places the tile's top-left corner in the image. It is never mirrored.
    pub pose: Pose,
    /// Its columns of model pixels.
    pub width: usize,
    /// Its rows.
    pub height: usize,
    /// What is looked for in it.
    pub targets: Vec<Target>,
    /// Whether it only tests a scale, so that its strongest few candidates will do.
    pub is_probe: bool,
}

/// A class in one facing, at one right angle to its view.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    /// Its place among the detector's classes.
    pub class: usize,
    /// Right angles clockwise; 0 unless the model [turns itself](crate::Sampling::turns_itself).
    pub quarters: u8,
    /// Whether the model is mirrored, before it is turned.
    pub mirrored: bool,
}

impl View {
    /// The tile in its own frame.
    pub fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.width as f32, self.height as f32)
    }

    /// The box around it in the image.
    pub fn in_image(&self) -> Rect {
        Rect::around(self.bounds().corners().map(|corner| self.pose.to_image(corner)))
    }
}

/// The image, or an area of it, at one size and turn.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Level {
    pub(crate) pose: Pose,
    pub(crate) area: Option<Rect>,
    pub(crate) targets: Vec<Target>,
}

/// The levels that search each class over its range. Classes share those that they have in common.
pub(crate) fn levels<'a>(classes: &[Class], ranges: impl IntoIterator<Item = (usize, &'a Range)>) -> Vec<Level> {
    let mut levels = Vec::<Level>::new();
    for (class, range) in ranges {
        let sampling = &classes[class].sampling;
        for scale in range.levels(sampling) {
            for angle in range.angles() {
                let quarters = if sampling.turns_itself { (angle / 90.0).round() } else { 0.0 };
                let pose = Pose { angle: ((angle - 90.0 * quarters) * 100.0).round() / 100.0, ..Pose::scaled(scale) };
                let known = levels.iter().position(|level| level.pose == pose && level.area == range.area);
                let index = known.unwrap_or_else(|| {
                    levels.push(Level { pose, area: range.area, targets: Vec::new() });
                    levels.len() - 1
                });
                let facings = [false, true].into_iter().filter(|&mirrored| range.mirror || !mirrored);
                let quarters = quarters.rem_euclid(4.0) as u8;
                for target in facings.map(|mirrored| Target { class, quarters, mirrored }) {
                    // Two ranges that meet may share a level.
                    if !levels[index].targets.contains(&target) {
                        levels[index].targets.push(target);
                    }
                }
            }
        }
    }
    levels
}

impl Level {
    /// Tiles of about one size that cover it, each place once. They start an even number of model pixels apart, so that
    /// a model which works on every second one has the same grid in all.
    pub(crate) fn tiles(&self, classes: &[Class], frame: &Rect) -> Vec<View> {
        let area = self.area.map_or(*frame, |area| area.intersection(frame));
        let whole = Rect::around(area.corners().map(|corner| self.pose.to_model(corner)));
        let tiles = self.targets.iter().map(|target| classes[target.class].sampling.tile);
        let Some((columns, rows)) = tiles.reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))) else { return Vec::new() };
        let spans = |start: f32, length: f32, most: usize| {
            let length = (start + length - start.floor()).ceil().max(1.0) as usize;
            let each = length.div_ceil(length.div_ceil(most.max(1))).next_multiple_of(2);
            (0..length).step_by(each).map(move |from| (start.floor() + from as f32, each.min(length - from)))
        };
        let views = spans(whole.y, whole.height, rows).flat_map(|(top, height)| {
            spans(whole.x, whole.width, columns).map(move |(left, width)| View {
                pose: self.pose.shifted(Point::new(left, top)),
                width,
                height,
                targets: self.targets.clone(),
                is_probe: false,
            })
        });
        views.filter(|view| view.in_image().intersection(&area).area() > 0.0).collect()
    }
}

//! At which sizes and turns an image is read, and in which tiles.

use std::ops::RangeInclusive;

use aog_vision::{Image, ParseSettings, Point, Pose, Rect, Rotation};

use super::tile::Tile;
use crate::matching::{APRON, Turn};
use crate::model::Class;
use crate::{Error, PartsModel};

/// Parts that move by two cells bridge these steps, at the rim of an object.
const SIZE_STEP: f32 = 1.12;
const ANGLE_STEP: f32 = 10.0;
/// The columns and rows of a tile with its margins. Votes are counted on every second cell, 512 at a time.
const TILE: (usize, usize) = (1024, 512);
/// The most cells of one view, in millions.
const MOST_MEGACELLS: f32 = 1024.0;
/// An anchor stays this share of the object's shorter side inside the image, so a fifth of the object may be outside.
const LEAST_INSET: f32 = 0.3;

/// The image at one size and angle, with the classes and turns that are looked for in it.
pub(super) struct View {
    pub(super) pose: Pose,
    pub(super) quests: Vec<(usize, Turn)>,
    /// The cells around an anchor that a search reads; even, so that tiles share the grid of the votes.
    pub(super) margin: usize,
    inset: f32,
}

/// The powers of the size step at which a class is searched.
fn steps(class: &Class, settings: &ParseSettings) -> RangeInclusive<i32> {
    let (least, most) =
        settings.size.map_or(class.sizes, |(least, most)| (least / class.length(), most / class.length()));
    let step = |factor: f32| factor.log(SIZE_STEP).round() as i32;
    step(least)..=step(most)
}

/// Each turn to search, with the angle of the view that it is searched in.
fn turns(class: &Class, settings: &ParseSettings) -> Vec<(f32, Turn)> {
    let mut turns = Vec::new();
    for mirrored in [false, true].into_iter().filter(|&mirrored| settings.mirror || !mirrored) {
        for seen in (0..4).filter(|&quarters| class.quarters[quarters]) {
            for angle in settings.rotation.angles(ANGLE_STEP) {
                let quarters = (angle / 90.0).round();
                let turn = Turn { mirrored, quarters: (seen as i32 + quarters as i32).rem_euclid(4) as u8 };
                let entry = (((angle - 90.0 * quarters) * 100.0).round() / 100.0 + 0.0, turn);
                if !turns.contains(&entry) {
                    turns.push(entry);
                }
            }
        }
    }
    turns
}

pub(super) fn views(model: &PartsModel, image: &Image, settings: &ParseSettings) -> Result<Vec<View>, Error> {
    let (width, height, mut views) = (image.width(), image.height(), Vec::<View>::new());
    for (index, class) in model.classes.iter().enumerate() {
        let sides = class.root.branches.iter().map(|aspect| aspect.bounds.width.min(aspect.bounds.height));
        let (inset, reach) = (LEAST_INSET * sides.fold(f32::INFINITY, f32::min), class.root.reach());
        let turns = turns(class, settings);
        for scale in steps(class, settings).map(|step| class.cell * SIZE_STEP.powi(step)) {
            let megacells = (width * height) as f32 / (scale * scale) / 1e6;
            if megacells > MOST_MEGACELLS {
                let size = class.length() * scale / class.cell;
                return Err(Error::SearchTooLarge {
                    size,
                    width,
                    height,
                    megapixels: megacells,
                    limit: MOST_MEGACELLS,
                });
            }
            if 2.0 * inset * scale > width.min(height) as f32 {
                break;
            }
            for &(angle, turn) in &turns {
                let pose = Pose { angle, ..Pose::scaled(scale) };
                let at = views.iter().position(|view| view.pose == pose).unwrap_or_else(|| {
                    views.push(View { pose, quests: Vec::new(), margin: 0, inset });
                    views.len() - 1
                });
                let view = &mut views[at];
                view.quests.push((index, turn));
                view.margin = view.margin.max(((reach + APRON) as usize).next_multiple_of(2));
                view.inset = view.inset.min(inset);
            }
        }
    }
    Ok(views)
}

impl View {
    /// Tiles of about one size whose anchors cover the image, each once.
    pub(super) fn tiles(&self, image: &Image) -> Vec<Tile<'_>> {
        let frame = image.bounds();
        let anchors = Rect::around(frame.corners().map(|corner| self.pose.to_model(corner))).grown(-self.inset);
        let spans = |start: f32, length: f32, tile: usize| {
            let (length, most) = (length.max(1.0).ceil() as usize, tile.saturating_sub(2 * self.margin).max(tile / 2));
            let each = length.div_ceil(length.div_ceil(most)).next_multiple_of(2);
            (0..length).step_by(each).map(move |from| (start.floor() + from as f32, each.min(length - from)))
        };
        let mut tiles = Vec::new();
        for (top, height) in spans(anchors.y, anchors.height, TILE.1) {
            for (left, width) in spans(anchors.x, anchors.width, TILE.0) {
                let seen = Rect::new(left, top, width as f32, height as f32)
                    .corners()
                    .map(|corner| self.pose.to_image(corner));
                if Rect::around(seen).intersection(&frame).area() > 0.0 {
                    let pose = self.pose.shifted(Point::new(left - self.margin as f32, top - self.margin as f32));
                    tiles.push(Tile { view: self, pose, width, height, frame });
                }
            }
        }
        tiles
    }
}

pub(crate) fn describe(model: &PartsModel, settings: &ParseSettings) -> String {
    let (mut least, mut most) = (f32::INFINITY, 0f32);
    for class in &model.classes {
        let (steps, length) = (steps(class, settings), |step: f32| class.length() * SIZE_STEP.powf(step));
        (least, most) = (least.min(length(*steps.start() as f32 - 0.5)), most.max(length(*steps.end() as f32 + 0.5)));
    }
    let (least, most) = settings.size.unwrap_or((least, most));
    let what = match &model.classes[..] {
        [only] => only.label().to_owned(),
        classes => format!("{} classes", classes.len()),
    };
    let was_turned = model.classes.iter().any(|class| class.quarters[1..].contains(&true));
    let turned = if was_turned && settings.rotation != Rotation::Quarters {
        ", and each class at the right angles that it was marked at"
    } else {
        ""
    };
    format!("{what} {least:.0} to {most:.0} pixels long; {}{turned}", settings.describe_poses())
}

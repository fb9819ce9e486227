use aog_rcm::Parse;
use aog_rcm::grid::Cell;
use aog_vision::{Point, Pose, Rect};

use super::Field;
use crate::features::CELL;
use crate::model::{Hierarchy, Level, Role};

/// A stretch of outline is out of sight when its templates respond with less than this share of what is usual on the
/// same object. No fixed bar will do: a cover's own edges respond as well as a faint object's outline.
const FAINT: f32 = 0.67;
/// Points on either side that make up such a stretch. One point alone is too noisy.
const NEIGHBOURS: usize = 2;

/// A parse in plain form: where every part is and which type it has, in the frame of a pose.
#[derive(Debug, Clone)]
pub(crate) struct Placement {
    pub(crate) pose: Pose,
    pub(crate) parts: Vec<Placed>,
    pub(crate) energy: f32,
    /// The box of the outline points in the image.
    pub(crate) bounds: Rect,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Placed {
    pub(crate) position: Point,
    pub(crate) branch: usize,
    /// Its own template's response, and the standard deviation of its responses around it.
    pub(crate) response: f32,
    pub(crate) unrest: f32,
    /// The energy of its subtree; `None` for a part that was hidden or not looked for.
    pub(crate) energy: Option<f32>,
}

impl Placement {
    /// Reads a parse of the field's root. Parts that are not in it get their likeliest type and place.
    pub(crate) fn new(field: &Field, pose: Pose, parse: &Parse<Cell>) -> Self {
        let models = &field.hierarchy.parts;
        let mut parts = vec![Placed::default(); models.len()];
        for subtree in parse.subtrees() {
            if let Role::Type { part, branch } = field.wiring.role(subtree.node) {
                let response = field.responses(part, branch, subtree.state).map_or(0.0, |row| row[0]);
                let (position, energy) = (field.position(subtree.state), Some(subtree.energy as f32));
                parts[part] = Placed { position, branch, response, unrest: field.unrest(part), energy };
            }
        }
        for (part, model) in models.iter().enumerate().rev() {
            let Placed { position, branch, .. } = parts[part];
            for (&child, link) in model.children.iter().zip(&model.types[branch].links) {
                if parts[child].energy.is_none() {
                    let likeliest = link.surprises.iter().enumerate().min_by(|a, b| a.1.total_cmp(b.1));
                    parts[child].branch = likeliest.map_or(0, |(branch, _)| branch);
                    parts[child].position = position + link.offset;
                }
            }
        }
        let points = parts.iter().zip(models).filter(|(_, model)| model.level == Level::Point);
        let bounds = Rect::around(points.map(|(placed, _)| pose.to_image(placed.position)));
        Self { pose, parts, energy: parse.energy as f32, bounds }
    }

    /// For each part, whether the image shows it. A larger part is seen if any of its points is.
    pub(crate) fn visibility(&self, hierarchy: &Hierarchy, frame: &Rect) -> Vec<bool> {
        // The points come first, in their order along the outline.
        let points = hierarchy.parts.iter().take_while(|model| model.level == Level::Point).count();
        let mut responses: Vec<f32> = self.parts[..points].iter().map(|placed| placed.response).collect();
        responses.sort_by(f32::total_cmp);
        let usual = responses.get(points / 2).copied().unwrap_or_default();
        let is_seen = |point: usize| {
            let stretch = (0..=2 * NEIGHBOURS).map(|step| (point + step + NEIGHBOURS * (points - 1)) % points);
            let mean = stretch.map(|near| self.parts[near].response).sum::<f32>() / (2 * NEIGHBOURS + 1) as f32;
            let around = Rect::around([self.in_image(point)]).grown(CELL * self.pose.scale);
            self.parts[point].energy.is_some() && mean >= FAINT * usual && around.iou(frame) > 0.0
        };
        let mut visible: Vec<bool> = (0..points).map(is_seen).collect();
        for model in &hierarchy.parts[points..] {
            visible.push(model.children.iter().any(|&child| visible[child]));
        }
        visible
    }

    /// Where a part is in the image.
    pub(crate) fn in_image(&self, part: usize) -> Point {
        self.pose.to_image(self.parts[part].position)
    }

    /// The pose, with its origin at the object's middle.
    pub(crate) fn centred(&self, hierarchy: &Hierarchy) -> Pose {
        self.pose.shifted(self.parts[hierarchy.root()].position)
    }
}

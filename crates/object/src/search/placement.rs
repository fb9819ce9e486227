//! A parse in plain form, and which of its parts are visible.

use aog_numeric::sort_by_number;
use aog_rcm::Parse;
use aog_rcm::grid::Cell;
use aog_vision::{Point, Pose, Rect};

use super::Field;
use crate::features::CELL;
use crate::level::Level;
use crate::model::{Form, Hierarchy, Role};

/// A stretch of outline is out of sight when its templates respond with less than this share of what is usual on the
/// same object. No fixed threshold will do: a cover's own edges respond as well as a faint object's outline.
const FAINT: f32 = 0.67;
/// Points on either side that make up such a stretch. One point alone is too noisy.
const NEIGHBOURS: usize = 2;

/// A parse in plain form: where every part is and which type it has, in the frame of a pose.
#[derive(Debug, Clone)]
pub(crate) struct Placement {
    pub(crate) pose: Pose,
    pub(crate) parts: Vec<Placed>,
    pub(crate) energy: f32,
    /// The box of the object in the image.
    pub(crate) bounds: Rect,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Placed {
    pub(crate) position: Point,
    pub(crate) branch: usize,
    /// Its own template's response, and the standard deviation of its responses around it.
    pub(crate) response: f32,
    pub(crate) deviation: f32,
    /// The energy of its subtree; `None` for a part that was hidden or not looked for.
    pub(crate) energy: Option<f32>,
    /// Whether it belongs only to types that were not chosen.
    pub(crate) unused: bool,
}

impl Placement {
    /// Reads a parse of the field's root. Parts that are not in it get their likeliest type and place.
    pub(crate) fn new(field: &Field, pose: Pose, parse: &Parse<Cell>) -> Self {
        let models = &field.hierarchy.parts;
        let mut parts = vec![Placed::default(); models.len()];
        for subtree in parse.subtrees() {
            if let Role::Type { part, branch } = field.topology.role(subtree.node) {
                let response = field.responses(part, branch, subtree.state).map_or(0.0, |row| row[0]);
                let position = field.position(subtree.state);
                let energy = Some(subtree.energy as f32);
                parts[part] =
                    Placed { position, branch, response, deviation: field.deviation(part), energy, unused: false };
            }
        }
        for (part, model) in models.iter().enumerate().rev() {
            let Placed { position, branch, unused, .. } = parts[part];
            let has_all = model.types[branch].links.len() == model.children.len();
            let others = model.types.iter().filter(|_| !has_all).flat_map(|kind| &kind.links).map(|link| (link, true));
            for (link, unused) in others.chain(model.types[branch].links.iter().map(|link| (link, unused))) {
                if parts[link.child].energy.is_none() {
                    let likeliest = link.surprises.iter().enumerate().min_by(|a, b| a.1.total_cmp(b.1));
                    let branch = likeliest.map_or(0, |(branch, _)| branch);
                    let position = position + link.offset;
                    parts[link.child] = Placed { position, branch, unused, ..Placed::default() };
                }
            }
        }
        let mut placement = Self { pose, parts, energy: parse.energy as f32, bounds: Rect::default() };
        let root = field.hierarchy.root();
        placement.bounds = match &field.hierarchy.form {
            Form::Boxed(sizes) => {
                // Turned, an object fills its box about as an ellipse does.
                let size = sizes[placement.parts[root].branch] * 0.5;
                let [along_x, along_y] = pose.axes();
                let a = along_x * size.x;
                let b = along_y * size.y;
                let middle = placement.in_image(root);
                let half = Point::new(a.x.hypot(b.x), a.y.hypot(b.y));
                Rect::around([middle - half, middle + half])
            }

            _ => placement.extent(field.hierarchy, root),
        };
        placement
    }

    /// The children of a part's chosen type.
    pub(crate) fn children<'a>(&self, hierarchy: &'a Hierarchy, part: usize) -> impl Iterator<Item = usize> + use<'a> {
        hierarchy.parts[part].types[self.parts[part].branch].links.iter().map(|link| link.child)
    }

    /// The box, in the image, of a part and those below it.
    pub(crate) fn extent(&self, hierarchy: &Hierarchy, part: usize) -> Rect {
        let [along_x, along_y] = self.pose.axes();
        let mut below = vec![part];
        let mut points = Vec::new();
        while let Some(part) = below.pop() {
            below.extend(self.children(hierarchy, part));
            // Any other part lies amid its children.
            if hierarchy.parts[part].level == Level::Point || hierarchy.parts[part].children.is_empty() {
                let Point { x, y } = self.parts[part].position;
                points.push(self.pose.origin + along_x * x + along_y * y);
            }
        }
        Rect::around(points)
    }

    /// The points of an outline, in model pixels.
    pub(crate) fn outline(&self, hierarchy: &Hierarchy) -> Vec<Point> {
        self.parts[..hierarchy.outline_points()].iter().map(|placed| placed.position).collect()
    }

    /// For each part of an outline, whether the image shows it. A larger part is seen if any of its points is.
    pub(crate) fn visibility(&self, hierarchy: &Hierarchy, frame: &Rect) -> Vec<bool> {
        let points = hierarchy.outline_points();
        let mut responses: Vec<f32> = self.parts[..points].iter().map(|placed| placed.response).collect();
        sort_by_number(&mut responses, |&value| value);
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

    /// For each part, whether it lies in the image and its template does not speak against it.
    pub(crate) fn seen(&self, frame: &Rect) -> Vec<bool> {
        let is_inside = |part: usize| Rect::around([self.in_image(part)]).grown(0.5).iou(frame) > 0.0;
        self.parts.iter().enumerate().map(|(part, placed)| is_inside(part) && placed.response >= 0.0).collect()
    }

    /// The parts of the chosen types, each with its place in the image.
    pub(crate) fn used(&self) -> impl Iterator<Item = (usize, Point)> {
        (0..self.parts.len()).filter(|&part| !self.parts[part].unused).map(|part| (part, self.in_image(part)))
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

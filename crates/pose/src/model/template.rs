//! One look of a part.

use aog_detect::Calibration;
use aog_vision::{Point, Pose, Rect};

use super::edge::{EDGE_STEPS, Edge, Marks, Probes};
use super::layout::Layout;
use crate::features::placed::Placed;

/// The edges of one look of a part, at several resolutions.
///
/// Its *box frame* has the pixels of the example, and its origin at the centre of the example's box.
#[derive(Debug, Clone)]
pub struct Template {
    pub(crate) label: String,
    /// The example's box. This and all else has its origin amid the edges, however loose the box was.
    pub(crate) bounds: Rect,
    pub(crate) coarse: Marks,
    pub(crate) middle: Marks,
    /// The side of the cells that the edges were read in.
    pub(crate) cell: f32,
    pub(crate) edges: Vec<Edge>,
    pub(crate) layout: Layout,
    /// From coarse to fine.
    pub(crate) probes: Vec<Probes>,
    pub(crate) symmetries: Vec<Symmetry>,
    /// The centre of a round part.
    pub(crate) pivot: Option<Point>,
    pub(crate) twins: Vec<Twin>,
    /// The least and greatest scale of its examples.
    pub(crate) scales: (f32, f32),
    /// Whether they lay at other angles than right ones.
    pub(crate) is_turned: bool,
    /// Whether its example has only two tones.
    pub(crate) is_silhouette: bool,
    pub(crate) calibration: Calibration,
}

/// A pose that lays most of a template on itself.
#[derive(Debug, Clone)]
pub(crate) struct Symmetry {
    pub(crate) pose: Pose,
    /// Edges that it does not, and which so tell the two poses apart.
    pub(crate) telling: Vec<u16>,
}

/// Another template of the model, whose example this one nearly fits, or the other way round.
#[derive(Debug, Clone)]
pub(crate) struct Twin {
    pub(crate) template: usize,
    /// The edges of this one that the other's example lacks.
    pub(crate) telling: Vec<u16>,
}

impl Template {
    /// The name of its class.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The example's box, in the box frame.
    pub fn bounds(&self) -> Rect {
        Rect { x: -0.5 * self.bounds.width, y: -0.5 * self.bounds.height, ..self.bounds }
    }

    /// Points along its edges, in the box frame.
    pub fn points(&self) -> impl Iterator<Item = Point> + Clone + '_ {
        self.edges.iter().map(|edge| edge.mark.at - self.bounds.centre())
    }

    /// The share of its edges that lie outside an image at a pose.
    pub(crate) fn share_outside(&self, pose: &Pose, frame: Rect) -> f32 {
        let placed = Placed::new(pose);
        let outside = self.edges.iter().filter(|edge| !frame.holds(placed.point(edge.mark.at)));
        outside.map(|edge| edge.weight).sum::<f32>() / self.layout.weight
    }

    /// The usual gradient of its edges, in grey levels a cell.
    pub(crate) fn contrast(&self) -> f32 {
        self.edges.iter().map(|edge| edge.weight * edge.profile[EDGE_STEPS / 2].x).sum::<f32>() / self.layout.weight
    }

    /// The upright box around its edges at a pose.
    pub(crate) fn extent_at(&self, pose: &Pose) -> Rect {
        let turned = Rect::around(self.layout.extent.corners().map(|corner| pose.to_image(corner)));
        turned.intersection(&Rect::around([pose.origin]).grown(self.layout.radius * pose.scale))
    }
}

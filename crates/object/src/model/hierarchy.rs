//! The parts of one class: what each looks like, and where its children lie.

use aog_vision::filters::Bank;
use aog_vision::{Point, Rect};
use ndarray::{Array2, Array4, s};

use super::{Level, Wiring};
use crate::Error;
use crate::features::Centre;

/// What a perfect match of silhouette and colours adds to a template's response.
const SILHOUETTE_GAIN: f32 = 12.0;

/// A tree of parts, each an OR of types.
#[derive(Debug, Clone)]
pub(crate) struct Hierarchy {
    /// Children stand before their parents, so the whole object is last.
    pub(crate) parts: Vec<PartModel>,
    pub(crate) centre: Centre,
    /// The graph of all parts.
    pub(crate) full: Wiring,
    /// The graph of the parts that the first, coarse pass looks for.
    pub(crate) coarse: Wiring,
}

impl Hierarchy {
    pub(crate) fn new(label: &str, parts: Vec<PartModel>, centre: Centre) -> Result<Self, Error> {
        let (full, coarse) = (Wiring::new(label, &parts, Level::Point)?, Wiring::new(label, &parts, Level::Group)?);
        Ok(Self { parts, centre, full, coarse })
    }

    pub(crate) fn root(&self) -> usize {
        self.parts.len() - 1
    }
}

#[derive(Debug, Clone)]
pub(crate) struct PartModel {
    pub(crate) level: Level,
    pub(crate) children: Vec<usize>,
    /// The most common first.
    pub(crate) types: Vec<PartType>,
    /// (type, channel, row, column). A response has mean 0 and variance 1 on ordinary photos.
    pub(crate) templates: Array4<f32>,
    pub(crate) bank: Bank,
    /// The silhouettes as templates for a [`Figure`](crate::features::Figure).
    pub(crate) silhouette_bank: Bank,
}

impl PartModel {
    pub(crate) fn new(
        level: Level,
        children: Vec<usize>,
        types: Vec<PartType>,
        templates: Vec<f32>,
    ) -> Result<Self, Error> {
        let shape = (types.len(), aog_vision::cells::CHANNELS, level.side(), level.side());
        let misshapen = || Error::InvalidModel("a template has the wrong size");
        let templates = Array4::from_shape_vec(shape, templates).map_err(|_| misshapen())?;
        let bank = Bank::new(templates.view()).ok_or_else(misshapen)?;
        let silhouettes =
            Array4::from_shape_fn((types.len(), 1, level.side(), level.side()), |(branch, _, row, column)| {
                let pitch = level.spacing() * aog_vision::cells::SIDE;
                let [y, x] =
                    [row, column].map(|tap| level.silhouette_radius() + tap * pitch - level.side() / 2 * pitch);
                let share = types[branch]
                    .silhouette
                    .slice(s![y - 2..y + 2, x - 2..x + 2])
                    .mapv(f32::from)
                    .mean()
                    .unwrap_or(0.0)
                    / 255.0;
                SILHOUETTE_GAIN * (2.0 * share - 1.0) / level.side().pow(2) as f32
            });
        let silhouette_bank = Bank::new(silhouettes.view()).ok_or_else(misshapen)?;
        Ok(Self { level, children, types, templates, bank, silhouette_bank })
    }
}

/// One way that a part can look and lie.
#[derive(Debug, Clone)]
pub(crate) struct PartType {
    /// How often each pixel around the part belongs to the object, out of 255.
    pub(crate) silhouette: Array2<u8>,
    /// A link for each child.
    pub(crate) links: Vec<Link>,
    /// The shape of each [triangle](super::triangles) of its children.
    pub(crate) triangles: Vec<super::Triangle>,
}

/// Where a child lies under one type of its parent, and which of its own types go with that.
#[derive(Debug, Clone)]
pub(crate) struct Link {
    /// The mean, in pixels.
    pub(crate) offset: Point,
    /// Along x and y, in square pixels.
    pub(crate) variance: [f32; 2],
    /// −log P(child's type | parent's type).
    pub(crate) surprises: Vec<f32>,
}

/// The box of the outline points below a part, given where all parts are.
pub(crate) fn extent(parts: &[PartModel], part: usize, position: &impl Fn(usize) -> Point) -> Rect {
    match parts[part].children.as_slice() {
        [] => Rect::around([position(part)]),
        children => Rect::around(children.iter().flat_map(|&child| extent(parts, child, position).corners())),
    }
}

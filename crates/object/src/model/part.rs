//! One part: the template of each of its types, and the springs to its children.

use std::sync::{Arc, OnceLock};

use aog_vision::Point;
use aog_vision::filters::Bank;
use ndarray::{Array2, Array4, s};

use crate::Error;
use crate::level::Level;

/// What a perfect match of silhouette and colours adds to a template's response.
const SILHOUETTE_GAIN: f32 = 12.0;

#[derive(Debug, Clone)]
pub(crate) struct PartModel {
    pub(crate) name: String,
    pub(crate) level: Level,
    /// Those of all its types.
    pub(crate) children: Vec<usize>,
    /// The most common first.
    pub(crate) types: Vec<PartType>,
    /// `None` for a part that only holds its children together.
    pub(crate) appearance: Option<Appearance>,
    /// The silhouettes as templates for a [`Figure`](crate::features::Figure).
    pub(crate) silhouette_bank: Bank,
}

/// A template for each type of a part.
#[derive(Debug, Clone)]
pub(crate) struct Appearance {
    /// (type, channel, row, column). A response has mean 0 on ordinary photos, and in closed form variance 1.
    pub(crate) templates: Array4<f32>,
    pub(crate) bank: Bank,
    halved: OnceLock<Option<Bank>>,
}

impl Appearance {
    pub(crate) fn new(level: Level, types: usize, templates: Vec<f32>) -> Result<Self, Error> {
        let shape = (types, aog_vision::hog::CHANNELS, level.side(), level.side());
        let templates = Array4::from_shape_vec(shape, templates).map_err(|_| misshapen())?;
        Ok(Self { bank: Bank::new(templates.view()).ok_or_else(misshapen)?, templates, halved: OnceLock::new() })
    }

    /// The bank for a grid of every `step`-th cell. Halved, it responds as the whole one does to features that are
    /// interpolated between those cells.
    pub(crate) fn bank_on_grid(&self, level: Level, step: usize) -> Option<&Bank> {
        let halve = || {
            let (types, channels, side, _) = self.templates.dim();
            let kept = level.halved_side();
            let share = |(to, from): (usize, usize)| {
                1.0 - ((2 * to + side / 2).abs_diff(from + kept - 1) as f32 / 2.0).min(1.0)
            };
            let shares = Array2::from_shape_fn((kept, side), share);
            let mut halved = Array4::zeros((types, channels, kept, kept));
            for (branch, channel) in (0..types * channels).map(|at| (at / channels, at % channels)) {
                let taps = self.templates.slice(s![branch, channel, .., ..]);
                halved.slice_mut(s![branch, channel, .., ..]).assign(&shares.dot(&taps).dot(&shares.t()));
            }
            Bank::new(halved.view())
        };
        if level.spacing() < step { self.halved.get_or_init(halve).as_ref() } else { Some(&self.bank) }
    }
}

fn misshapen() -> Error {
    Error::InvalidModel("a template has the wrong size")
}

impl PartModel {
    /// Without `templates`, the part has no template.
    pub(crate) fn new(name: String, level: Level, types: Vec<PartType>, templates: Vec<f32>) -> Result<Self, Error> {
        let appearance = (!templates.is_empty()).then(|| Appearance::new(level, types.len(), templates)).transpose()?;
        let mut children: Vec<usize> = types.iter().flat_map(|kind| &kind.links).map(|link| link.child).collect();
        children.sort_unstable();
        children.dedup();
        let silhouettes =
            Array4::from_shape_fn((types.len(), 1, level.side(), level.side()), |(branch, _, row, column)| {
                let pitch = level.spacing() * aog_vision::hog::SIDE;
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
        Ok(Self { name, level, children, types, appearance, silhouette_bank })
    }
}

/// One way that a part can look and lie.
#[derive(Debug, Clone)]
pub(crate) struct PartType {
    /// The branch of the user's graph that it belongs to.
    pub(crate) name: Option<String>,
    /// How often each pixel around the part belongs to the object, out of 255. Without masks, how dark it is.
    pub(crate) silhouette: Arc<Array2<u8>>,
    /// A link for each child of this type, those of higher levels first.
    pub(crate) links: Vec<Link>,
    /// The shape of each [triangle](super::triangles) of its children.
    pub(crate) triangles: Vec<super::Triangle>,
}

/// Where a child lies under one type of its parent, and which of its own types go with that.
#[derive(Debug, Clone)]
pub(crate) struct Link {
    pub(crate) child: usize,
    /// The mean, in pixels.
    pub(crate) offset: Point,
    /// Along x and y, in square pixels.
    pub(crate) variance: [f32; 2],
    /// −log P(child's type | parent's type).
    pub(crate) surprises: Vec<f32>,
}

//! Format 2, which adds all that scores depend on. These types never change, and refer to nothing that may.

use serde::{Deserialize, Serialize};

use super::v1::{ClassV1, ModelV1, NodeV1};

#[derive(Serialize, Deserialize)]
pub(super) struct ModelV2 {
    /// Ink, sketch or Gabor, from 0.
    pub(super) terminals: u8,
    pub(super) filters: FiltersV2,
    pub(super) weights: WeightsV2,
    pub(super) tolerances: TolerancesV2,
    /// Each after its children.
    pub(super) nodes: Vec<NodeV1>,
    pub(super) classes: Vec<ClassV2>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct FiltersV2 {
    pub(super) pixels_a_cell: f32,
    pub(super) least_contrast: f32,
    pub(super) least_slope: f32,
    pub(super) faintest_slope: f32,
    pub(super) speckle_deviations: f32,
    pub(super) direction_cosine: f32,
    pub(super) wavelength: f32,
    pub(super) envelope: f32,
    pub(super) surround: f32,
    pub(super) salience: f32,
    pub(super) least_energy: f32,
    pub(super) rival_share: f32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct WeightsV2 {
    pub(super) near: f32,
    pub(super) stretch: f32,
    pub(super) hidden: f32,
    pub(super) unexplained: f32,
    pub(super) askew: f32,
    pub(super) crossing: f32,
    pub(super) shading: f32,
    pub(super) rim: f32,
    pub(super) reshaping: f32,
    pub(super) reshaped: f32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ClassV2 {
    pub(super) root: u32,
    pub(super) cell: f32,
    pub(super) sizes: (f32, f32),
    pub(super) quarters: [bool; 4],
    pub(super) may_turn: bool,
    pub(super) is_cropped: bool,
    pub(super) threshold: f32,
    pub(super) usual: f32,
    pub(super) clutter: f32,
    /// For each aspect, or for none: a column, a row, and the slope there.
    pub(super) shadings: Vec<Vec<(i16, i16, f32, f32)>>,
    /// For each aspect, or for none.
    pub(super) tracings: Vec<Vec<TracingV2>>,
    pub(super) twins: Vec<TwinV2>,
}

/// They may all be 0 in a model without tracings.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct TolerancesV2 {
    pub(super) blur: f32,
    pub(super) distance: f32,
    pub(super) cosine: f32,
    pub(super) noise: f32,
    pub(super) bend: f32,
    pub(super) stretch: f32,
    pub(super) slip: f32,
    pub(super) surround: f32,
    pub(super) wires: f32,
    pub(super) hidden: f32,
    pub(super) crossing: f32,
    pub(super) ring: f32,
    pub(super) missed: f32,
    pub(super) left: f32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TracingV2 {
    /// A place, a normal and a weight; a piece; and a stroke.
    pub(super) points: Vec<([f32; 5], u8, u8)>,
    pub(super) bounds: [f32; 4],
    pub(super) text: [f32; 4],
}

#[derive(Serialize, Deserialize)]
pub(super) struct TwinV2 {
    pub(super) own_aspect: u32,
    pub(super) class: u32,
    pub(super) aspect: u32,
    pub(super) mirrored: bool,
    pub(super) quarters: u8,
    /// The origin and the two axes.
    pub(super) affine: [[f32; 2]; 3],
}

/// Writes out the constants of the release that saved format 1.
impl From<ModelV1> for ModelV2 {
    fn from(ModelV1 { terminals, nodes, classes }: ModelV1) -> Self {
        let filters = FiltersV2 {
            pixels_a_cell: 2.0,
            least_contrast: 40.0,
            least_slope: 0.09,
            faintest_slope: 0.03,
            speckle_deviations: 3.7,
            direction_cosine: 0.8315,
            wavelength: 5.0,
            envelope: 2.0,
            surround: 6.0,
            salience: 1.3,
            least_energy: 0.003,
            rival_share: 0.7,
        };
        let (near, unexplained) = if terminals == 2 { (1.0 / 3.0, 0.0) } else { (0.85, 1.0) };
        // It had no limit on crossing lines, which was a fault.
        let weights = WeightsV2 {
            near,
            stretch: 0.12,
            hidden: 0.12,
            unexplained,
            askew: 0.3,
            crossing: 1.5,
            shading: 0.0,
            rim: 0.0,
            reshaping: 1.0,
            reshaped: 0.0,
        };
        // A point of score was 0.1 of quality. Nobody checked whether a turn makes one of these classes into another.
        let class = |ClassV1 { root, cell, sizes, quarters, threshold }| ClassV2 {
            root,
            cell,
            sizes,
            quarters,
            may_turn: false,
            is_cropped: false,
            threshold,
            usual: threshold + 0.2,
            clutter: threshold,
            shadings: Vec::new(),
            tracings: Vec::new(),
            twins: Vec::new(),
        };
        Self {
            terminals,
            filters,
            weights,
            tolerances: TolerancesV2::default(),
            nodes,
            classes: classes.into_iter().map(class).collect(),
        }
    }
}

//! The pretrained network: two blocks as wide as DINOv2's, with random weights, so that nothing is downloaded.

#[path = "../../tests/tests/cli/fixture/network.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod random;

use std::ops::ControlFlow;
use std::sync::Arc;

use aog::pretrained::{Dinov2, Source};
use aog::vision::FeatureMap;
use ndarray::Array3;

use crate::case::{Case, work};

pub(crate) const CASES: &[Case] = &[("network", || {
    let network = network();
    let side = 20 * network.cell();
    let pixels = Array3::from_shape_fn((3, side, side), |(plane, y, x)| ((plane + x * y) % 17) as f32 / 16.0);
    work(move || network.describe(pixels.view()))
})];

pub(crate) fn network() -> Arc<dyn FeatureMap> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, random::safetensors(&random::random_weights(384, 0))).unwrap();
    let mut source = Source::default();
    source.folder = Some(file.path().into());
    Arc::new(Dinov2::load(&source, &|_, _| ControlFlow::Continue(())).unwrap())
}

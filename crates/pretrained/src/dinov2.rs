//! DINOv2: a vision transformer whose patch tokens, after some of its blocks, are the features.

use std::fs;

use aog_vision::FeatureMap;
use ndarray::{Array2, Array3, ArrayView2, ArrayView3, s};

use crate::error::Error;
use crate::hub::{FILE, Pinned, sha256};
use crate::layers::{Block, LayerNorm, Linear};
use crate::positions::interpolated;
use crate::source::{Observer, Source};
use crate::tensors::{Fault, Tensors};

const SMALL: Pinned = Pinned {
    repository: "facebook/dinov2-small",
    revision: "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    bytes: 88_249_960,
    sha256: "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
};
/// The mean and deviation of red, green and blue in ImageNet, by which the network's input is scaled.
const COLOURS: [(f32, f32); 3] = [(0.485, 0.229), (0.456, 0.224), (0.406, 0.225)];
/// The channels of an attention head, in every size of the network.
const HEAD: usize = 64;
/// The tokens are read after so many quarters of the blocks. Earlier ones know where an edge is, and later ones of what.
/// Each has a gain, without which the last, which varies least, would hardly count in a ridge regression.
const TAPS: [(usize, f32); 3] = [(2, 0.8), (3, 1.0), (4, 1.4)];

/// The network, with its weights.
pub struct Dinov2 {
    name: String,
    patch: usize,
    embedding: Linear,
    /// With its position.
    class_token: Vec<f32>,
    /// (row, column, channel).
    positions: Array3<f32>,
    blocks: Vec<Block>,
    norm: LayerNorm,
}

impl Dinov2 {
    /// Reads the weights from the source's folder, or else those of `facebook/dinov2-small` from its cache, which are
    /// fetched if need be and always verified.
    ///
    /// # Errors
    ///
    /// If they cannot be had, or are not those of a DINOv2.
    pub fn load(source: &Source, observer: Observer) -> Result<Self, Error> {
        let (path, bytes, checksum) = match &source.folder {
            Some(folder) => {
                let path = if folder.is_file() { folder.clone() } else { folder.join(FILE) };
                let bytes = fs::read(&path).map_err(|it| Error::File { path: path.clone(), cause: it.to_string() })?;
                let checksum = sha256(&bytes);
                (path, bytes, checksum)
            }
            None => SMALL.get(source, observer).map(|(path, bytes)| (path, bytes, SMALL.sha256.to_owned()))?,
        };
        Self::read(&bytes, name(&checksum)).map_err(|cause| Error::File { path, cause })
    }

    /// The [`name`](FeatureMap::name) of the network that the hub gives.
    pub fn usual_name() -> String {
        name(SMALL.sha256)
    }

    fn read(bytes: &[u8], name: String) -> Result<Self, Fault> {
        const PROJECTION: &str = "embeddings.patch_embeddings.projection";
        const POSITIONS: &str = "embeddings.position_embeddings";

        let tensors = Tensors::new(bytes)?;
        let [width, _, patch, _] = tensors.shape(&format!("{PROJECTION}.weight"))?;
        if tensors.has("embeddings.register_tokens") || (width > HEAD && width % HEAD != 0) {
            return Err("it is a kind of DINOv2 that cannot be run".into());
        }
        let weights = tensors.values(&format!("{PROJECTION}.weight"), [width, 3, patch, patch])?;
        let embedding = Linear::new(&weights, tensors.values(&format!("{PROJECTION}.bias"), [width])?);
        let side = (tensors.shape::<3>(POSITIONS)?[1] - 1).isqrt().max(1);
        let mut positions = tensors.values(POSITIONS, [1, 1 + side * side, width])?;
        let mut class_token = tensors.values("embeddings.cls_token", [1, 1, width])?;
        class_token.iter_mut().zip(positions.drain(..width)).for_each(|(value, position)| *value += position);
        let positions = Array3::from_shape_vec((side, side, width), positions).map_err(|error| error.to_string())?;
        let layer = |index: usize| format!("encoder.layer.{index}");
        let depth = 1 + (1..).take_while(|&index| tensors.has(&format!("{}.norm1.weight", layer(index)))).count();
        let blocks = (0..depth).map(|index| Block::read(&tensors, &layer(index), width, width.div_ceil(HEAD)));
        let norm = LayerNorm::read(&tensors, "layernorm", width)?;
        Ok(Self { name, patch, embedding, class_token, positions, blocks: blocks.collect::<Result<_, _>>()?, norm })
    }

    /// The class token, and then one for each patch.
    fn tokens(&self, pixels: ArrayView3<f32>, rows: usize, columns: usize) -> Vec<f32> {
        let side = self.patch;
        let mut patches = Vec::with_capacity(rows * columns * 3 * side * side);
        for (top, left) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row * side, column * side))) {
            for (channel, (mean, deviation)) in COLOURS.into_iter().enumerate() {
                let patch = pixels.slice(s![channel, top..top + side, left..left + side]);
                patches.extend(patch.iter().map(|value| (value - mean) / deviation));
            }
        }
        let mut tokens = self.class_token.clone();
        tokens.extend(interpolated(self.positions.view(), rows, columns));
        self.embedding.add_to(&mut tokens[self.class_token.len()..], &patches);
        tokens
    }
}

/// The start of the checksum tells one set of weights from another.
fn name(sha256: &str) -> String {
    format!("dinov2-{}", &sha256[..16])
}

impl FeatureMap for Dinov2 {
    fn name(&self) -> &str {
        &self.name
    }

    fn cell(&self) -> usize {
        self.patch
    }

    fn channels(&self) -> usize {
        TAPS.len() * self.class_token.len()
    }

    fn semantic(&self) -> std::ops::Range<usize> {
        self.channels() - self.class_token.len()..self.channels()
    }

    fn describe(&self, pixels: ArrayView3<f32>) -> Array2<f32> {
        let (planes, height, width) = pixels.dim();
        let (rows, columns) = (height / self.patch, width / self.patch);
        let mut features = Array2::zeros((rows * columns, self.channels()));
        if planes < 3 || features.is_empty() {
            return features;
        }
        let width = self.class_token.len();
        let mut tokens = self.tokens(pixels, rows, columns);
        let mut done = 0;
        for (tap, (quarters, gain)) in TAPS.into_iter().enumerate() {
            let depth = self.blocks.len() * quarters / 4;
            for block in &self.blocks[done..depth] {
                aog_numeric::checkpoint();
                block.apply(&mut tokens);
            }
            done = depth;
            if let Ok(normed) = ArrayView2::from_shape((rows * columns, width), &self.norm.apply(&tokens[width..])) {
                features.slice_mut(s![.., tap * width..(tap + 1) * width]).scaled_add(gain, &normed);
            }
        }
        features
    }
}

impl std::fmt::Debug for Dinov2 {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.name)
    }
}

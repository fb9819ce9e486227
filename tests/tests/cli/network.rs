//! The transformer gives what a plain twin of it does, and what another runtime makes of the published weights.

use std::ops::ControlFlow;

use aog::pretrained::{Dinov2, Error, Source};
use aog::vision::FeatureMap;
use ndarray::{Array1, Array2, Array3, Axis, concatenate, s};

use crate::fixture::Place;
use crate::fixture::network::{PATCH, SIDE, WIDTH, Weights, random_weights, safetensors};

fn load(bytes: &[u8]) -> Result<Dinov2, Error> {
    let (place, mut source) = (Place::new(), Source::default());
    place.write("model.safetensors", bytes);
    source.folder = Some(place.path(""));
    Dinov2::load(&source, &|_, _| ControlFlow::Continue(()))
}

fn pixels(rows: usize, columns: usize) -> Array3<f32> {
    Array3::from_shape_fn((3, rows, columns), |(plane, y, x)| {
        [2 * x, 3 * y, (x / 9 + y / 7) % 2 * 200][plane] as f32 / 255.0
    })
}

/// The tokens after each block, for a grid that is as large as the table of positions.
fn twin(weights: &Weights, pixels: &Array3<f32>, width: usize) -> Vec<Array2<f32>> {
    let flat = |name: &str| Array1::from_iter(weights[name].iter().copied());
    let rows = |values: Array1<f32>, count: usize| values.to_shape((count, values.len() / count)).unwrap().to_owned();
    let linear = |input: &Array2<f32>, name: &str| {
        let bias = flat(&format!("{name}.bias"));
        input.dot(&rows(flat(&format!("{name}.weight")), bias.len()).t()) + bias
    };
    let norm = |input: &Array2<f32>, name: &str| {
        let centred = input - input.mean_axis(Axis(1)).unwrap().insert_axis(Axis(1));
        let deviations = (input.var_axis(Axis(1), 0.0) + 1e-6).sqrt().insert_axis(Axis(1));
        centred / deviations * flat(&format!("{name}.weight")) + flat(&format!("{name}.bias"))
    };
    let patches = Array2::from_shape_fn((SIDE * SIDE, 3 * PATCH * PATCH), |(cell, at)| {
        let (plane, y, x) =
            (at / (PATCH * PATCH), cell / SIDE * PATCH + at / PATCH % PATCH, cell % SIDE * PATCH + at % PATCH);
        (pixels[[plane, y, x]] - [0.485, 0.456, 0.406][plane]) / [0.229, 0.224, 0.225][plane]
    });
    let embedded = linear(&patches, "embeddings.patch_embeddings.projection");
    let mut tokens = concatenate![Axis(0), rows(flat("embeddings.cls_token"), 1), embedded]
        + rows(flat("embeddings.position_embeddings"), 1 + SIDE * SIDE);
    let block = |name: &str| {
        let normed = norm(&tokens, &format!("{name}.norm1"));
        let [query, key, value] =
            ["query", "key", "value"].map(|it| linear(&normed, &format!("{name}.attention.attention.{it}")));
        let mut mixed = value.clone();
        for head in (0..width).step_by(64).map(|start| s![.., start..start + 64]) {
            let odds = (query.slice(head).dot(&key.slice(head).t()) / 8.0).exp();
            let shares = &odds / &odds.sum_axis(Axis(1)).insert_axis(Axis(1));
            mixed.slice_mut(head).assign(&shares.dot(&value.slice(head)));
        }
        tokens += &(linear(&mixed, &format!("{name}.attention.output.dense"))
            * flat(&format!("{name}.layer_scale1.lambda1")));
        let hidden = linear(&norm(&tokens, &format!("{name}.norm2")), &format!("{name}.mlp.fc1"));
        // Within 0.0005 of the exact GELU.
        let hidden = hidden.mapv(|x| 0.5 * x * (1.0 + (0.797_884_6 * (x + 0.044_715 * x * x * x)).tanh()));
        tokens += &(linear(&hidden, &format!("{name}.mlp.fc2")) * flat(&format!("{name}.layer_scale2.lambda1")));
        norm(&tokens, "layernorm").slice(s![1.., ..]).to_owned()
    };
    ["encoder.layer.0", "encoder.layer.1"].map(block).into()
}

#[test]
fn two_heads_give_what_a_plain_twin_does() {
    let (weights, pixels) = (random_weights(128, 1), pixels(SIDE * PATCH, SIDE * PATCH));
    let blocks = twin(&weights, &pixels, 128);
    let expected = concatenate![Axis(1), &blocks[0] * 0.8, blocks[0], &blocks[1] * 1.4];
    let gaps = load(&safetensors(&weights)).unwrap().describe(pixels.view()) - expected;
    assert!(gaps.iter().all(|gap| gap.abs() < 5e-3), "{gaps}");
}

#[test]
fn weights_that_lack_a_tensor_or_have_a_wrong_one_are_refused_by_name() {
    let whole = random_weights(WIDTH, 0);
    for name in whole.keys().filter(|name| *name != "encoder.layer.1.norm1.weight") {
        let mut weights = whole.clone();
        let own = weights.remove(name).unwrap();
        for other in [None, Some(own.clone().insert_axis(Axis(0))), Some(own * f32::NAN)] {
            weights.extend(other.map(|it| (name.clone(), it)));
            let error = load(&safetensors(&weights)).unwrap_err().to_string();
            assert!(error.contains(name) && error.contains("model.safetensors"), "{error}");
        }
    }
    assert!(load(&safetensors(&whole)[..5000]).unwrap_err().to_string().contains("no safetensors file"));
}

/// The values are those of ONNX Runtime, with OpenCV's bicubic interpolation of the positions.
#[test]
#[ignore = "fetches 88 MB"]
#[expect(clippy::print_stderr, reason = "it says why it checks nothing")]
fn the_published_weights_give_the_reference_activations() {
    let network =
        match Dinov2::load(&Source::from_variables(|it| std::env::var_os(it)), &|_, _| ControlFlow::Continue(())) {
            Err(error @ Error::Unavailable { .. }) => return eprintln!("not checked: {error}"),
            loaded => loaded.unwrap(),
        };
    let features = network.describe(pixels(84, 126).view());
    let places = [[0, 0], [8, 200], [22, 383], [30, 384], [45, 700], [53, 768], [17, 1000], [40, 1151]];
    for (place, expected) in
        places.into_iter().zip([0.0731, 0.0531, -7.1281, -0.1586, -0.7955, 0.5294, 1.2664, -1.4701])
    {
        assert!((features[place] - expected).abs() < 2e-3, "{place:?}: {}", features[place]);
    }
}

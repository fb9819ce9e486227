//! The layers of a transformer, on tokens that lie one after another.

use aog_numeric::par_map;
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_tensor::{Matrix, MatrixLayout};
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use crate::tensors::{Fault, Tensors};

/// Sets `out` to a product and a bias, or with `keep` adds them to it.
fn accumulate(out: &mut [f32], left: Matrix, right: GemmInputB<f32>, bias: Option<&[f32]>, keep: bool) {
    let options = GemmOptions { beta: f32::from(keep), bias: bias.map(BiasVector::Row), ..GemmOptions::default() };
    let done = GemmExecutor::<f32>::default().gemm(out, GemmInputA::Unpacked(left), right, options);
    assert!(done.is_ok(), "shapes were checked when the weights were read");
}

pub(crate) struct Linear {
    inputs: usize,
    weights: PackedBMatrix<f32>,
    bias: Vec<f32>,
}

impl Linear {
    /// From a row of weights for each output.
    pub(crate) fn new(weights: &[f32], bias: Vec<f32>) -> Self {
        let inputs = weights.len() / bias.len();
        let matrix = Matrix::from_data([bias.len(), inputs], weights);
        Self { inputs, weights: GemmExecutor::<f32>::default().prepack_b(matrix.transposed()), bias }
    }

    /// Several layers of one shape as one, with each output times its `gain`.
    fn read(tensors: &Tensors, names: &[String], [outputs, inputs]: [usize; 2], gains: &[f32]) -> Result<Self, Fault> {
        let (mut weights, mut bias) = (Vec::new(), Vec::new());
        for name in names {
            weights.extend(tensors.values(&format!("{name}.weight"), [outputs, inputs])?);
            bias.extend(tensors.values(&format!("{name}.bias"), [outputs])?);
        }
        for ((row, bias), gain) in weights.chunks_exact_mut(inputs).zip(&mut bias).zip(gains) {
            row.iter_mut().chain([bias]).for_each(|value| *value *= gain);
        }
        Ok(Self::new(&weights, bias))
    }

    pub(crate) fn add_to(&self, out: &mut [f32], tokens: &[f32]) {
        self.run(out, tokens, true);
    }

    fn apply(&self, tokens: &[f32]) -> Vec<f32> {
        let mut out = vec![0.0; tokens.len() / self.inputs * self.bias.len()];
        self.run(&mut out, tokens, false);
        out
    }

    fn run(&self, out: &mut [f32], tokens: &[f32], keep: bool) {
        let left = Matrix::from_data([tokens.len() / self.inputs, self.inputs], tokens);
        accumulate(out, left, GemmInputB::Packed(&self.weights), Some(&self.bias), keep);
    }
}

pub(crate) struct LayerNorm {
    gain: Vec<f32>,
    bias: Vec<f32>,
}

impl LayerNorm {
    pub(crate) fn read(tensors: &Tensors, name: &str, width: usize) -> Result<Self, Fault> {
        let values = |kind: &str| tensors.values(&format!("{name}.{kind}"), [width]);
        Ok(Self { gain: values("weight")?, bias: values("bias")? })
    }

    pub(crate) fn apply(&self, tokens: &[f32]) -> Vec<f32> {
        const EPSILON: f32 = 1e-6;

        let mut out = tokens.to_vec();
        let width = self.gain.len() as f32;
        for token in out.chunks_exact_mut(self.gain.len()) {
            let mean = Sum::new(token).dispatch() / width;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (SumSquareSub::new(token, mean).dispatch() / width + EPSILON).sqrt().recip(),
                element_scale: Some(&self.gain),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(token, options).dispatch();
        }
        out
    }
}

/// Self-attention and an MLP, each on a residual branch.
pub(crate) struct Block {
    heads: usize,
    norms: [LayerNorm; 2],
    /// Queries, keys and values.
    projection: Linear,
    mixing: Linear,
    widening: Linear,
    narrowing: Linear,
}

impl Block {
    pub(crate) fn read(tensors: &Tensors, name: &str, width: usize, heads: usize) -> Result<Self, Fault> {
        let [hidden, _] = tensors.shape(&format!("{name}.mlp.fc1.weight"))?;
        let norm = |number: u8| LayerNorm::read(tensors, &format!("{name}.norm{number}"), width);
        let layer_scale = |number: u8| tensors.values(&format!("{name}.layer_scale{number}.lambda1"), [width]);
        let linear = |own: &str, shape, gains: &[f32]| Linear::read(tensors, &[format!("{name}.{own}")], shape, gains);
        let projections = ["query", "key", "value"].map(|it| format!("{name}.attention.attention.{it}"));
        let query_gains = vec![((width / heads) as f32).sqrt().recip(); width];
        Ok(Self {
            heads,
            norms: [norm(1)?, norm(2)?],
            projection: Linear::read(tensors, &projections, [width, width], &query_gains)?,
            mixing: linear("attention.output.dense", [width, width], &layer_scale(1)?)?,
            widening: linear("mlp.fc1", [hidden, width], &[])?,
            narrowing: linear("mlp.fc2", [width, hidden], &layer_scale(2)?)?,
        })
    }

    pub(crate) fn apply(&self, tokens: &mut [f32]) {
        use rten_simd::SimdUnaryOp;

        self.mixing.add_to(tokens, &self.attention(&self.projection.apply(&self.norms[0].apply(tokens))));
        let mut hidden = self.widening.apply(&self.norms[1].apply(tokens));
        Gelu {}.map_mut(&mut hidden);
        self.narrowing.add_to(tokens, &hidden);
    }

    fn attention(&self, projected: &[f32]) -> Vec<f32> {
        let width = self.projection.inputs;
        let (count, span) = (projected.len() / (3 * width), width / self.heads);
        let all = Matrix::from_data([count, 3 * width], projected);
        let heads = par_map(0..self.heads, |head| {
            let [queries, keys, values] =
                [0, 1, 2].map(|kind| kind * width + head * span).map(|start| all.slice((.., start..start + span)));
            let mut scores = vec![0.0; count * count];
            accumulate(&mut scores, queries, GemmInputB::Unpacked(keys.transposed()), None, false);
            scores.chunks_exact_mut(count).for_each(|row| _ = Softmax::new_mut(row).dispatch());
            let mut mixed = vec![0.0; count * values.cols()];
            let shares = Matrix::from_data([count, count], &scores[..]);
            accumulate(&mut mixed, shares, GemmInputB::Unpacked(values), None, false);
            mixed
        });
        let mut joined = Vec::with_capacity(count * width);
        for token in 0..count {
            heads.iter().for_each(|head| joined.extend_from_slice(&head[token * span..][..span]));
        }
        joined
    }
}

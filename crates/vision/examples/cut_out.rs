//! Cuts a disc out of heavy noise, and shows what the bonds between neighbours add to a threshold.
//!
//! `cargo run -p aog-vision --example cut_out`

#![expect(clippy::print_stdout, reason = "an example shows its result")]

use aog_vision::bits::rand::rngs::Xoshiro256PlusPlus;
use aog_vision::bits::rand::{RngExt, SeedableRng};
use aog_vision::metrics::MaskScores;
use aog_vision::ndarray::Array2;
use aog_vision::{Mask, graph_cut};

const SIDE: usize = 100;

fn main() {
    let disc = Mask::from_fn(SIDE, SIDE, |x, y| (x as f32 - 55.0).hypot(y as f32 - 45.0) < 30.0);
    // Each pixel leans towards its true side by 1, under noise that sends a third of them the wrong way.
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let preference = Array2::from_shape_fn((SIDE, SIDE), |(row, column)| {
        let lean = if disc.get(column, row) { 1.0 } else { -1.0 };
        lean + rng.random_range(-3.0..3.0)
    });

    // Without a bond, the cut is a threshold at zero.
    for bond in [0.0, 0.25, 1.0] {
        let figure = graph_cut(preference.view(), |_, _| bond);
        let scores = MaskScores::of_image(&disc, &Mask::from_fn(SIDE, SIDE, |x, y| figure[[y, x]]));
        println!("bond {bond:.2}: IoU {:.2}, {:.1}% of pixels right", scores.iou(), 100.0 * scores.pixel_accuracy());
    }
}

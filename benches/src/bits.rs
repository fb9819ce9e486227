//! The kernels of `aog-bits`.

use aog::bits::{BitImage, BitMatrix, Template};
use rand::{Rng, RngExt};

use crate::case::{Case, Work, random, work};

type Shape = (usize, usize, usize);

pub(crate) const CASES: &[Case] = &[
    ("hamming_all_pairs", || hamming(20_000, 512, 4096)),
    ("hamming_few", || hamming(256, 10, 4050)),
    ("hamming_one_to_many", || hamming(1, 20_000, 4096)),
    ("hamming_short", || hamming(256, 100, 256)),
    ("count_all", || {
        let matrix = matrix(20_000, 4050);
        let mut counts = vec![0; 4050];
        work(move || matrix.view().count_into(&mut counts).unwrap())
    }),
    ("count_chosen", || {
        let matrix = matrix(1000, 4050);
        let mut counts = vec![0; 4050];
        let chosen: Vec<_> = (0..900).step_by(3).collect();
        work(move || matrix.view().count_chosen_into(&chosen, &mut counts).unwrap())
    }),
    ("pack", || {
        let bytes = matrix(2000, 4050).view().to_bytes();
        work(move || BitMatrix::from_bytes(2000, 4050, &bytes, 1).unwrap())
    }),
    ("noise", || {
        let mut matrix = matrix(2000, 4050);
        let mut random = random();
        work(move || matrix.add_noise(0.1, &mut random).unwrap())
    }),
    ("window_dense", || window(Template::hamming(&image((1, 32, 32), 0.5)).unwrap(), 1)),
    ("window_sparse", || window(sparse(), 18)),
    ("window_masked", || {
        let pattern = image((1, 32, 32), 0.5);
        window(Template::masked(&pattern, &pattern.turned(1)).unwrap(), 1)
    }),
    ("window_threshold", || {
        let template = sparse();
        let image = page(18);
        work(move || template.at_least(&image, 10).unwrap())
    }),
    ("shift", || on_page(|image| image.shifted(3, 5))),
    ("mirror", || on_page(BitImage::mirrored)),
    ("turn", || on_page(|image| image.turned(1))),
    ("dilate", || on_page(|image| image.clone().dilated(2))),
    ("logic", || on_page(|image| image.clone().inverted().xor(image).unwrap())),
];

fn matrix(rows: usize, columns: usize) -> BitMatrix {
    let mut random = random();
    BitMatrix::from_words(rows, columns, (0..rows * columns.div_ceil(64)).map(|_| random.next_u64()).collect()).unwrap()
}

fn image(shape: Shape, share: f64) -> BitImage {
    let mut image = BitImage::zeros(shape).unwrap();
    image.add_noise(share, &mut random()).unwrap();
    image
}

fn page(channels: usize) -> BitImage {
    image((channels, 1024, 1024), 0.1)
}

/// 48 ON bits over 18 channels of 32 × 32.
fn sparse() -> Template {
    let mut random = random();
    let mut wanted = 48;
    let mut left = 18 * 32 * 32;
    let pattern = BitImage::from_fn((18, 32, 32), |_, _, _| {
        let is_on = random.random_ratio(wanted, left);
        wanted -= u32::from(is_on);
        left -= 1;
        is_on
    });
    Template::hits(&pattern.unwrap()).unwrap()
}

fn hamming(rows: usize, others: usize, columns: usize) -> Work {
    let all = matrix(rows + others, columns);
    let mut distances = vec![0; rows * others];
    work(move || all.view().slice(0..rows).hamming_into(all.view().slice(rows..rows + others), &mut distances).unwrap())
}

fn window(template: Template, channels: usize) -> Work {
    let image = page(channels);
    let (rows, columns) = template.positions(&image).unwrap();
    let mut counts = vec![0; rows * columns];
    work(move || template.count_into(&image, &mut counts).unwrap())
}

fn on_page(operation: fn(&BitImage) -> BitImage) -> Work {
    let image = page(1);
    work(move || operation(&image))
}

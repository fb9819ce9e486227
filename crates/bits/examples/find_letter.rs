//! Finds a letter on a noisy page, whichever way it is turned.
//!
//! `cargo run -p aog-bits --example find_letter`

#![expect(clippy::print_stdout, reason = "an example shows its result")]

use aog_bits::rand::SeedableRng;
use aog_bits::rand::rngs::Xoshiro256PlusPlus;
use aog_bits::{BitImage, Error, Template};

const LETTER: [&str; 5] = ["#####", "#....", "####.", "#....", "#...."];
/// Pixels for each character of [`LETTER`].
const ZOOM: usize = 4;
const NOISE: f64 = 0.1;
/// Of 400 bits, noise flips 40 ± 6. This is five standard deviations more.
const MOST_WRONG: u16 = 70;

fn main() -> Result<(), Error> {
    let side = ZOOM * LETTER.len();
    let letter = BitImage::from_fn((1, side, side), |_, y, x| LETTER[y / ZOOM].as_bytes()[x / ZOOM] == b'#')?;
    let mut page = BitImage::zeros((1, 600, 800))?;
    for (quarters, corner) in [(0, (50, 700)), (1, (310, 123)), (3, (480, 401))] {
        page.paste(&letter.turned(quarters), corner)?;
        println!("planted at {corner:?}, turned {}°", 90 * quarters);
    }
    page.add_noise(NOISE, &mut Xoshiro256PlusPlus::seed_from_u64(0))?;

    for quarters in 0..4 {
        let template = Template::hamming(&letter.turned(quarters))?;
        let (rows, columns) = template.positions(&page)?;
        let mut distances = vec![0; rows * columns];
        template.count_into(&page, &mut distances)?;
        let best = distances.iter().enumerate().min_by_key(|&(_, distance)| distance);
        if let Some((place, wrong)) = best.filter(|&(_, &wrong)| wrong <= MOST_WRONG) {
            println!(
                "found at {:?}, turned {}°, {wrong} bits wrong",
                (place / columns, place % columns),
                90 * quarters
            );
        }
    }
    Ok(())
}

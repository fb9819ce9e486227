//! Detection against plain loops, graphs and formulas.

use aog_bits::BitImage;
use aog_parts::layers::{Hierarchy, Part, Pattern};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::{seeded, speckled};

fn random_part(name: &str, channels: usize, random: &mut ChaCha8Rng) -> Part {
    let pattern = |_| loop {
        let bits = speckled((channels, random.random_range(1..6), random.random_range(1..6)), 0.2, random);
        if let Ok(pattern) = Pattern::new(bits.clone(), bits.count_ones() / 2 + 1) {
            return pattern;
        }
    };
    let patterns = (0..2).map(pattern).collect();
    Part::new(name, patterns, random.random_range(0..2)).unwrap()
}

fn solid(votes: usize) -> BitImage {
    BitImage::zeros((votes, 1, 1)).unwrap().inverted()
}

/// The most hits beyond a quorum; negative if no pattern reaches its own.
fn surplus(part: &Part, image: &BitImage, row: usize, column: usize) -> isize {
    let of = |pattern: &Pattern| {
        let (channels, height, width) = pattern.bits().shape();
        let (top, left) = pattern.anchor();
        let is_hit = |bit: &usize| {
            let channel = bit / (height * width);
            let down = bit / width % height;
            let right = bit % width;
            pattern.bits().get(channel, down, right)
                && image.get(channel, (row + down).wrapping_sub(top), (column + right).wrapping_sub(left))
        };
        (0..channels * height * width).filter(is_hit).count() as isize - pattern.quorum() as isize
    };
    part.patterns().iter().map(of).max().unwrap()
}

#[test]
fn both_paths_equal_a_plain_loop() {
    let random = &mut seeded(0);
    let mut suppressed = 0;
    for (height, width) in [(1, 1), (2, 3), (9, 63), (7, 64), (12, 131)].repeat(4) {
        let part = random_part("part", 3, random);
        let image = speckled((3, height, width), 0.4, random);
        let at = |row, column| surplus(&part, &image, row, column);
        let near = |middle: usize, side: usize| middle.saturating_sub(1)..side.min(middle + 2);
        let quorate = BitImage::from_fn((1, height, width), |_, row, column| at(row, column) >= 0).unwrap();
        let maxima = BitImage::from_fn((1, height, width), |_, row, column| {
            let own = at(row, column);
            own >= 0 && near(row, height).all(|row| near(column, width).all(|column| at(row, column) <= own))
        });
        let found = part.detect(&image).unwrap();
        suppressed += quorate.count_ones() - found.count_ones();
        assert_eq!(found, maxima.unwrap());
        assert_eq!(part.respond(&image).unwrap(), quorate.dilated(part.slack()));
    }
    assert!(suppressed > 100);
}

#[test]
fn a_class_responds_where_its_graph_accepts() {
    let random = &mut seeded(1);
    let mut accepted = 0;
    for _ in 0..10 {
        let mut layer = |names: &[&str], below| names.iter().map(|name| random_part(name, below, random)).collect();
        let mut layers: Vec<Vec<Part>> = vec![layer(&["a", "b", "c"], 2), layer(&["d", "e"], 3), layer(&["top"], 2)];
        layers[2][0] = Part::new("top", layers[2][0].patterns().to_vec(), 0).unwrap();
        let hierarchy = Hierarchy::new(layers).unwrap();
        let graph = hierarchy.graph("top").unwrap();
        let frame = hierarchy.frame("top").unwrap();
        let responds = |image: &BitImage| {
            hierarchy.respond(image).unwrap()[2].get(0, -frame.corner.0 as usize, -frame.corner.1 as usize)
        };
        for step in 0..20 {
            let image = speckled((2, frame.size.0, frame.size.1), 0.02 * f64::from(step), random);
            assert_eq!(graph.evaluate_rows(&image.flattened()).unwrap(), [responds(&image)]);
            accepted += usize::from(responds(&image));
            assert!(responds(&hierarchy.sample("top", random).unwrap()));
        }
    }
    assert!((20..180).contains(&accepted), "{accepted} of 200 were accepted");
}

#[test]
fn measured_rates_follow_the_binomial_tails() {
    let random = &mut seeded(2);
    let shape = (7, 300, 300);
    for (loss, background) in [(0.2, 0.2), (0.3, 0.1), (0.05, 0.6)] {
        let pattern = Pattern::balanced(solid(7), loss, background).unwrap();
        let (miss, false_alarm) = pattern.rates(loss, background).unwrap();
        let part = Part::new("part", vec![pattern], 0).unwrap();
        let mut share = |density| part.respond(&speckled(shape, density, random)).unwrap().count_ones() as f64 / 9e4;
        for (measured, expected) in [(1.0 - share(1.0 - loss), miss), (share(background), false_alarm)] {
            assert!((measured - expected).abs() < 4.0 * (expected / 9e4).sqrt(), "{measured} against {expected}");
        }
    }
}

#[test]
fn no_quorum_is_better_than_the_balanced_one() {
    for votes in 1..20 {
        for (loss, background) in [(0.1, 0.1), (0.3, 0.01), (0.02, 0.5), (0.0, 0.2), (0.2, 0.0)] {
            let worst = |pattern: Pattern| pattern.rates(loss, background).map(|rates| rates.0.max(rates.1)).unwrap();
            let least =
                (1..=votes).map(|quorum| worst(Pattern::new(solid(votes), quorum).unwrap())).fold(1.0, f64::min);
            assert!(worst(Pattern::balanced(solid(votes), loss, background).unwrap()) <= least * 1.000_001);
        }
        for noise in [0.0, 0.1] {
            assert_eq!(Pattern::balanced(solid(votes), noise, noise).unwrap().quorum(), votes / 2 + 1);
        }
    }
}

#[test]
fn samples_follow_the_weights() {
    let pattern = |channel, weight| {
        let bit = BitImage::from_fn((2, 1, 1), |other, _, _| other == channel).unwrap();
        Pattern::new(bit, 1).unwrap().with_weight(weight).unwrap()
    };
    let coin = Part::new("coin", vec![pattern(0, 0.1), pattern(1, 0.4)], 0).unwrap();
    let hierarchy = Hierarchy::new(vec![vec![coin]]).unwrap();
    let random = &mut seeded(3);
    let rare = (0..2000).filter(|_| hierarchy.sample("coin", random).unwrap().get(0, 0, 0)).count();
    assert!((340..460).contains(&rare), "{rare}");
}

#[test]
fn constructors_refuse_what_cannot_work() {
    let pattern = |channels| Pattern::new(solid(channels), 1).unwrap();
    let part = |name, channels| Part::new(name, vec![pattern(channels)], 0).unwrap();
    assert!(Pattern::new(solid(3), 0).is_err() && Pattern::new(solid(3), 4).is_err());
    assert!(Pattern::balanced(solid(3), f64::NAN, 0.1).is_err() && pattern(1).with_weight(0.0).is_err());
    assert!(Part::new("a", vec![], 0).is_err() && Part::new("a", vec![pattern(1), pattern(2)], 0).is_err());
    assert!(Part::new("", vec![pattern(1)], 0).is_err() && Part::new("a", vec![pattern(1)], 257).is_err());
    assert!(part("a", 2).detect(&solid(3)).is_err() && part("a", 2).respond(&solid(3)).is_err());
    let twice = vec![vec![part("a", 1), part("a", 1)]];
    for layers in [vec![], vec![vec![]], twice, vec![vec![part("a", 1)], vec![part("b", 2)]]] {
        assert!(Hierarchy::new(layers).is_err());
    }
    assert!(Hierarchy::new(vec![vec![part("a", 1)]]).unwrap().graph("b").is_err());
}

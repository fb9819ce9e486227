//! Learning recovers what generated the data.

use aog_bits::BitImage;
use aog_parts::Error;
use aog_parts::layers::{Hierarchy, Labelled, Part, Pattern, Settings, Window};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::{seeded, speckled};

const CHANNELS: usize = 6;
const SIDE: usize = 5;

/// A sparse shape for each number.
fn shape(number: u64) -> BitImage {
    speckled((CHANNELS, SIDE, SIDE), 0.1, &mut seeded(100 + number))
}

fn stray(reach: usize, random: &mut ChaCha8Rng) -> isize {
    random.random_range(0..=2 * reach) as isize - reach as isize
}

/// A label, the shapes that it may take, and its corner. Without shapes, it is a box of 13 × 19 cells.
type Piece<'a> = (&'a str, &'a [u64], (isize, isize));

const DOG: [Piece; 4] =
    [("dog", &[], (3, 3)), ("dog/ear", &[0, 1], (4, 4)), ("dog/eye", &[2], (4, 15)), ("dog/nose", &[3], (10, 9))];

/// Noisy images, in which each shape strays from its place by up to `play` cells, and each box by `error`.
fn examples(pieces: &[Piece], count: usize, play: usize, error: usize, random: &mut ChaCha8Rng) -> Vec<Labelled> {
    let example = |_| {
        let mut example = Labelled::new(BitImage::zeros((CHANNELS, 20, 36)).unwrap());
        for &(label, shapes, (mut row, mut column)) in pieces {
            if !shapes.is_empty() {
                (row, column) = (row + stray(play, random), column + stray(play, random));
                example.image.paste(&shape(shapes[random.random_range(0..shapes.len())]), (row, column)).unwrap();
            }
            let corner = (row + stray(error, random), column + stray(error, random));
            example = example.with(label, Window::new(corner, if shapes.is_empty() { (13, 19) } else { (SIDE, SIDE) }));
        }
        example.image.add_noise(0.05, random).unwrap();
        example
    };
    (0..count).map(example).collect()
}

fn is_made_of(part: &Part, shapes: &[u64]) -> bool {
    let has = |&number: &u64| part.patterns().iter().any(|pattern| *pattern.bits() == shape(number));
    part.patterns().len() == shapes.len() && shapes.iter().all(has)
}

fn names(layer: &[Part]) -> Vec<&str> {
    layer.iter().map(Part::name).collect()
}

fn assert_is_the_dog(hierarchy: &Hierarchy) {
    let [parts, classes] = hierarchy.layers() else { panic!("not two layers") };
    assert_eq!(names(parts), ["ear", "eye", "nose"]);
    for (part, (label, shapes, _)) in parts.iter().zip(&DOG[1..]) {
        assert!(is_made_of(part, shapes), "{label}");
    }
    let anchors = [(0, 3, 3), (1, 3, 14), (2, 9, 8)];
    let expected = BitImage::from_fn((3, 13, 19), |part, row, column| anchors.contains(&(part, row, column))).unwrap();
    assert!(classes[0].patterns().iter().map(Pattern::bits).eq([&expected]), "the dog's layout");
}

#[test]
fn two_layers_are_recovered_exactly() {
    let dogs = examples(&DOG, 40, 0, 0, &mut seeded(0));
    assert_is_the_dog(&Hierarchy::learn(&dogs, &Settings::default()).unwrap());
}

#[test]
fn rough_boxes_need_alignment() {
    let dogs = examples(&DOG, 80, 0, 1, &mut seeded(1));
    let mut settings = Settings::default();
    settings.patterns_of.extend([("ear", 2), ("eye", 1), ("nose", 1)].map(|(name, count)| (name.into(), count)));
    assert!(matches!(Hierarchy::learn(&dogs, &settings), Err(Error::NothingInCommon(_))));
    settings.part_shift = 1;
    settings.object_shift = 1;
    assert_is_the_dog(&Hierarchy::learn(&dogs, &settings).unwrap());
}

#[test]
fn slack_lets_parts_stray_and_each_keeps_one_vote() {
    let mut settings = Settings::default();
    settings.slack = 1;
    assert_is_the_dog(&Hierarchy::learn(&examples(&DOG, 100, 1, 0, &mut seeded(2)), &settings).unwrap());
}

#[test]
fn each_size_of_box_gives_its_own_pattern() {
    let random = &mut seeded(3);
    let small = shape(0);
    let large = speckled((CHANNELS, 9, 4), 0.1, random);
    let whole = |image: &BitImage| Window::new((0, 0), (image.height(), image.width()));
    let boxes = [&large, &small, &small, &small].map(|image| (image, whole(image)));
    let part = Part::learn("part", &boxes, &Settings::default()).unwrap();
    let found: Vec<_> = part.patterns().iter().map(|pattern| (pattern.bits(), pattern.weight())).collect();
    assert_eq!(found, [(&small, 0.75), (&large, 0.25)]);
}

#[test]
fn covered_examples_do_not_lower_the_quorum() {
    let random = &mut seeded(7);
    let mut images = [vec![shape(0); 60], vec![BitImage::zeros(shape(0).shape()).unwrap(); 30]].concat();
    images.iter_mut().for_each(|image| image.add_noise(0.1, random).unwrap());
    let boxes: Vec<_> = images.iter().map(|image| (image, Window::new((0, 0), (SIDE, SIDE)))).collect();
    let mut settings = Settings::default();
    settings.patterns_of.insert("part".into(), 1);
    let part = Part::learn("part", &boxes, &settings).unwrap();
    assert!(is_made_of(&part, &[0]));
    assert_eq!(part.patterns()[0].quorum(), shape(0).count_ones() / 2 + 1);
}

#[test]
fn classes_of_any_depth_share_their_parts() {
    let random = &mut seeded(4);
    let cat: [Piece; 5] = [
        ("cat", &[], (3, 12)),
        ("cat/head", &[], (3, 3)),
        ("cat/head/ear", &[0, 1], (4, 13)),
        ("cat/head/whisker", &[4], (10, 14)),
        ("cat/tail", &[5], (8, 25)),
    ];
    let kinds: [&[Piece]; 3] = [&[("ball", &[6], (7, 7))], &cat, &DOG];
    let all: Vec<_> = kinds.iter().flat_map(|pieces| examples(pieces, 30, 0, 0, random)).collect();
    let hierarchy = Hierarchy::learn(&all, &Settings::default()).unwrap();
    let layers: Vec<_> = hierarchy.layers().iter().map(|layer| names(layer).join(" ")).collect();
    assert_eq!(layers, ["ball ear eye nose tail whisker", "ball dog head tail", "ball cat dog"]);
    for (class, (pieces, (row, column))) in kinds.iter().zip([(9, 9), (9, 21), (9, 12)]).enumerate() {
        let maps = hierarchy.detect(&examples(pieces, 1, 0, 0, random)[0].image).unwrap();
        assert!(maps[2].get(class, row, column) && maps[2].count_ones() == 1, "class {class}");
    }
}

#[test]
fn parts_are_borrowed_with_or_without_their_alternatives() {
    let random = &mut seeded(5);
    let lender = Hierarchy::learn(&examples(&DOG, 40, 0, 0, random), &Settings::default()).unwrap();
    let mut few = examples(&DOG, 6, 0, 0, random);

    let mut settings = Settings::default();
    settings.borrowed_patterns = lender.layers()[0].iter().flat_map(Part::patterns).cloned().collect();
    assert_is_the_dog(&Hierarchy::learn(&few, &settings).unwrap());

    few.iter_mut().for_each(|example| example.boxes.truncate(1));
    let mut settings = Settings::default();
    settings.borrowed_layers = lender.layers()[..1].to_vec();
    assert_is_the_dog(&Hierarchy::learn(&few, &settings).unwrap());
}

#[test]
fn a_borrowed_layer_still_works_when_new_parts_join_the_one_below() {
    let random = &mut seeded(6);
    let mut settings = Settings::default();
    settings.borrowed_layers = Hierarchy::learn(&examples(&DOG, 40, 0, 0, random), &settings).unwrap().layers().into();
    let mut walks =
        examples(&[DOG[1], DOG[2], DOG[3], ("walk", &[], (3, 12)), ("walk/lead", &[7], (8, 25))], 9, 0, 0, random);
    walks.iter_mut().for_each(|example| _ = example.boxes.drain(..3));
    let hierarchy = Hierarchy::learn(&walks, &settings).unwrap();
    assert_eq!(names(&hierarchy.layers()[1]), ["dog", "lead"]);
    let walk = hierarchy.classes()[0].patterns()[0].bits();
    assert!(walk.count_ones() == 2 && walk.get(0, 6, 0) && walk.get(1, 7, 15));
}

#[test]
fn bad_labels_and_boxes_are_errors() {
    let learn = |labels: &[&str], window| {
        let example = labels.iter().fold(Labelled::new(shape(0)), |example, &label| example.with(label, window));
        Hierarchy::learn(&[example], &Settings::default()).map_err(|error| error.to_string())
    };
    let whole = Window::new((0, 0), (SIDE, SIDE));
    assert!(learn(&["a"], whole).is_ok());
    assert!(learn(&[], whole).unwrap_err().contains("labelled boxes"));
    assert!(learn(&["a//b"], whole).unwrap_err().contains("empty name"));
    assert!(learn(&["a/b"], whole).unwrap_err().contains("`a` has no boxes"));
    assert!(learn(&["a/b", "b/a"], whole).unwrap_err().contains("contains itself"));
    for (corner, size) in [((0, 0), (0, 3)), ((5, 0), (2, 2)), ((isize::MIN, 0), (2, 2)), ((0, 0), (usize::MAX, 2))] {
        assert!(learn(&["a"], Window::new(corner, size)).unwrap_err().contains("misses its image"));
    }
}

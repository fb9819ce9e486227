//! Odd input gives an error, a warning or nothing, and never a panic.

use aog_parts::{Error, TrainSettings, train};
use aog_vision::terminals::TerminalKind;
use aog_vision::{Annotation, Example, Image, ParseSettings, Rect, Rotation};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::sheet::{Sheet, at, flag};

fn one_flag() -> Sheet {
    let mut sheet = Sheet::new(80, 80);
    sheet.mark("flag", &flag(), at(40.0, 40.0));
    sheet
}

#[test]
fn nothing_to_learn_is_an_error() {
    let blank = Image::from_fn(50, 50, |_, _| [255; 3]);
    let boxed = Example::new("blank", blank, vec![Annotation::from_box("a", Rect::new(5.0, 5.0, 30.0, 30.0)).unwrap()]);
    for (examples, error) in [(&[][..], Error::NoObjects), (&[boxed], Error::NoStructure)] {
        assert_eq!(train(examples, &[], &TrainSettings::default(), &|_| {}).err(), Some(error));
    }
}

#[test]
fn tiny_and_blank_images_hold_nothing_and_tiny_sizes_are_refused() {
    let model = one_flag().train(&TrainSettings::default()).0;
    let mut settings = ParseSettings::default();
    settings.rotation = Rotation::Within(45.0);
    for (width, height) in [(1, 1), (1, 300), (300, 20), (120, 120)] {
        let findings = model.parse(&Image::from_fn(width, height, |_, _| [200; 3]), &settings).unwrap();
        assert!(findings.objects.is_empty() && findings.near_misses.is_empty());
    }
    settings.size = Some((1.0, 30.0));
    let refusal = model.parse(&Image::from_fn(1500, 1500, |_, _| [0; 3]), &settings);
    assert!(matches!(refusal, Err(Error::Search(aog_detect::Error::SearchTooLarge { .. }))), "{refusal:?}");
}

#[test]
fn random_boxes_on_scribbles_give_finite_scores() {
    let mut trained = 0;
    for seed in 0..12 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut number = |least: f32, most: f32| random.random_range(least..most);
        let mut sheet = Sheet::new(120, 90);
        sheet.draw(&vec![(0..14).map(|_| (number(0.0, 119.0), number(0.0, 89.0))).collect()], at(0.0, 0.0));
        for label in ["a", "a", "a", "b", "a/x", "a/x", "a/x/y", "b/z/w", "c/x"] {
            let most = if label.contains('/') { 25.0 } else { 80.0 };
            sheet.label(
                label,
                Rect::new(number(-10.0, 70.0), number(-10.0, 50.0), number(0.2, most), number(0.2, most)),
            );
        }
        let mut settings = TrainSettings::default();
        settings.terminals = Some([TerminalKind::Ink, TerminalKind::Sketch, TerminalKind::Gabor][seed as usize % 3]);
        let Ok((model, _)) = train(&[sheet.example()], &[], &settings, &|_| {}) else { continue };
        // Such models fit everywhere, so a search of every scale and turn is slow.
        let mut search = ParseSettings::default();
        if seed > 0 {
            search.size = Some((40.0, 40.0));
            search.rotation = Rotation::None;
        }
        let findings = model.parse(&sheet.image(), &search).unwrap();
        assert!(findings.objects.iter().chain(&findings.near_misses).all(|found| found.score.is_finite()));
        assert!(model.labels().into_iter().all(|label| model.graph(label).is_some() && model.sketch(label).is_some()));
        trained += 1;
    }
    assert!(trained >= 10, "{trained}");
}

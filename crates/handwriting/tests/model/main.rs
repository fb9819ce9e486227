//! Training and parsing, on generated pages.

mod page;

use std::sync::LazyLock;

use aog_handwriting::detect::unobserved;
use aog_handwriting::vision::{Example, Findings, Image, ParseSettings, Rect};
use aog_handwriting::{Error, HandwritingModel, MarkedPage, TrainReport, TrainSettings, train};

use self::page::page;

fn steps(steps: usize) -> TrainSettings {
    let mut settings = TrainSettings::default();
    settings.steps = Some(steps);
    settings
}

/// Six of the 24 copies of each class are marked.
fn marked() -> Example {
    let mut example = page(0, 1.0, true);
    example.objects.truncate(12);
    example
}

static TRAINED: LazyLock<(HandwritingModel, TrainReport)> =
    LazyLock::new(|| train(&[(&marked()).into()], &steps(500), &|_| {}).unwrap());

fn parse(image: &Image) -> Findings {
    TRAINED.0.parse(image, &ParseSettings::default(), &unobserved).unwrap()
}

fn f1(page: &Example) -> f32 {
    let found = parse(&page.image).objects;
    let is_found = |label: &str, bounds: &Rect| found.iter().any(|it| it.label == label && it.bounds.iou(bounds) > 0.5);
    let hits = page.objects.iter().filter(|object| is_found(&object.label, &object.bounds)).count();
    2.0 * hits as f32 / (found.len() + page.objects.len()) as f32
}

#[test]
fn symbols_in_other_hands_are_found_among_other_marks_at_any_resolution() {
    for zoom in [0.6, 1.0, 2.0] {
        let f1 = f1(&page(1, zoom, true));
        assert!(f1 > 0.9, "{f1} at {zoom}");
    }
}

#[test]
fn pages_without_symbols_have_hardly_a_find() {
    let found: Vec<_> = parse(&page(2, 1.0, false).image).objects.iter().map(|it| (it.score, it.parse.scale)).collect();
    assert!(found.len() <= 3, "{found:?}");
    for side in [1, 300] {
        assert_eq!(parse(&Image::from_fn(side, side, |_, _| [255; 3])), Findings::default());
    }
}

#[test]
fn the_unmarked_copies_are_noticed() {
    for class in &TRAINED.1.classes {
        assert!(class.symbols == 6 && (16..28).contains(&class.unmarked), "{class:?}");
    }
}

#[test]
fn a_parse_has_the_parts_of_the_sketch_on_its_symbol() {
    let found = parse(&page(1, 1.0, true).image).objects.remove(0);
    let sketch = TRAINED.0.sketch(&found.label).unwrap();
    assert_eq!(found.parse.children.len(), 4);
    for (part, drawn) in found.parse.children.iter().zip(&sketch.children) {
        assert!(part.node == drawn.node && part.branch < drawn.pictures.len());
        assert!(part.bounds.intersection(&found.bounds).area() > 0.0);
    }
}

#[test]
fn the_model_does_not_depend_on_the_threads() {
    let example = marked();
    let stored = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let (model, _) = pool.install(|| train(&[(&example).into()], &steps(5), &|_| {})).unwrap();
        serde_json::to_string(&model).unwrap()
    };
    assert!(stored(1) == stored(3));
}

#[test]
fn what_cannot_be_learned_is_refused_with_its_cause() {
    let example = marked();
    let error = |page: MarkedPage| train(&[page], &steps(1), &|_| {}).unwrap_err();
    assert_eq!(error(MarkedPage::background(&example.image)), Error::NoSymbols);

    let mut page = MarkedPage::from(&example);
    page.ignored.push(example.image.bounds());
    assert_eq!(error(page.clone()), Error::TooFewMarks(0));
    page.symbols.push(("blank", Rect::new(0.0, 0.0, 3.0, 3.0)));
    assert_eq!(error(page), Error::NoStrokes("blank".into()));
}

//! Counting cells, by the commands of their tutorial.

use std::sync::LazyLock;

use aog::cells::suited_classes;
use aog::io::{Instances, write_image};
use aog::synthetic::{self, Animal, DrawingSettings, smear};
use aog::vision::{Annotation, Pose, Pyramid};
use aog::{Evaluation, Example, Image, Model, ParseSettings};

use crate::docs::commands;
use crate::fixture::Place;

impl Place {
    /// Adds a smear to a data folder, and the label image of every `step`th cell.
    pub(crate) fn smear(&self, folder: &str, seed: u64, step: usize) {
        let Example { image, objects, .. } = smear(seed);
        write_image(self.new_file(&format!("{folder}/images/{seed}.png")), &image).unwrap();
        let masks = objects.iter().step_by(step).map(|object| object.mask.as_ref());
        let labels = Instances::new(image.width(), image.height(), masks);
        labels.write(self.new_file(&format!("{folder}/masks/{seed}.png"))).unwrap();
    }
}

/// Only a third of the cells are labelled.
static COUNTED: LazyLock<Place> = LazyLock::new(|| {
    let place = Place::new();
    (0..2).for_each(|seed| place.smear("cells", seed, 3));
    place.smear("more-cells", 100, 1);
    write_image(place.new_file("new-images/a.png"), &smear(100).image).unwrap();
    let printed: String = commands("docs/cells.md").iter().map(|command| place.run(command, 0).out).collect();
    assert!(printed.contains("as cells; about"), "{printed}");
    place
});

fn model() -> Model {
    Model::load(COUNTED.path("cells.aog")).unwrap()
}

#[test]
fn touching_cells_are_split_and_share_no_pixel_and_cut_ones_are_marked() {
    let truth = smear(100);
    let found = model().parse(&truth.image, &ParseSettings::default()).unwrap();
    let scores = Evaluation::of_example(&truth, &found);
    assert!(scores.boxes.f1() > 0.85 && scores.masks.iou() > 0.8, "{} {}", scores.boxes.f1(), scores.masks.iou());
    let masks: Vec<_> = found.objects.iter().flat_map(|object| &object.mask).collect();
    assert_eq!(masks.iter().map(|mask| mask.area()).sum::<usize>(), aog::Mask::union(160, 160, masks).area());
    for object in &found.objects {
        let touches = object.mask.iter().flat_map(|mask| mask.pixels()).any(|(x, y)| x % 159 == 0 || y % 159 == 0);
        assert_eq!(object.cut, touches);
    }
    assert!(found.objects.iter().any(|object| object.cut));
    assert_eq!(COUNTED.text("out/objects.csv").matches(",cell,").count(), found.objects.len());
}

#[test]
fn the_count_holds_across_tiles_and_magnifications_and_an_empty_slide_has_none() {
    let model = model();
    let count = |image: &Image| model.parse(image, &ParseSettings::default()).unwrap().objects.len();
    let image = smear(100).image;
    let own = count(&image);
    let enlarged = Pyramid::new(&image).picture(&Pose::scaled(1.0 / 3.0), 480, 480);
    assert!(count(&enlarged).abs_diff(own) <= 4, "{} against {own}", count(&enlarged));
    // The border between its two tiles runs through the middle.
    let ground = image.rgb().as_chunks::<3>().0.iter().max().copied().unwrap();
    let wide = Image::from_fn(640, 160, |x, y| if (240..400).contains(&x) { image.pixel(x - 240, y) } else { ground });
    assert!(count(&wide).abs_diff(own) <= 3, "{} against {own}", count(&wide));
    let grain = |x: usize, y: usize| ((x * 7919 + y * 104_729).pow(2) % 1009 % 31) as u8;
    assert_eq!(count(&Image::from_fn(300, 300, |x, y| ground.map(|level| level - grain(x, y)))), 0);
    for (width, height) in [(1, 1), (3, 500), (100, 90)] {
        assert_eq!(count(&Image::from_fn(width, height, |x, y| [220 + (x * x * 7 + y * 3) as u8 % 5; 3])), 0);
    }
}

#[test]
fn an_inverted_image_has_the_same_cells_and_a_dim_one_is_not_taken_for_such() {
    let (model, truth) = (model(), smear(100));
    let changes: [fn(u8) -> u8; 2] = [|level| !level, |level| level / 3];
    for change in changes {
        let image = Image::from_fn(160, 160, |x, y| truth.image.pixel(x, y).map(change));
        let f1 = Evaluation::of_example(&truth, &model.parse(&image, &ParseSettings::default()).unwrap()).boxes.f1();
        assert!(f1 > 0.8, "white as {}: {f1}", change(255));
    }
}

#[test]
fn cells_are_told_from_animals_and_symbols_by_masks_and_by_boxes() {
    let mut boxed = smear(0);
    boxed.objects = boxed.objects.iter().flat_map(|it| Annotation::from_box("cell", it.bounds)).collect();
    assert!([smear(0), boxed].iter().all(|example| suited_classes(&[example]) == ["cell"]));
    let herd = synthetic::example(0, &[Animal::Deer, Animal::Goose, Animal::Deer, Animal::Goose]);
    let sheet = synthetic::drawing(0, &DrawingSettings::default());
    assert!([herd, sheet].iter().all(|example| suited_classes(&[example]).is_empty()));
}

#[test]
fn a_stored_model_that_breaks_a_rule_is_refused() {
    let Model::Object(model) = model() else { panic!("another kind") };
    let stored = serde_json::to_value(model).unwrap();
    for (field, value) in [("weights", serde_json::json!([0.0])), ("weights/5", 1e9.into()), ("scale", 0.0.into())] {
        let mut changed = stored.clone();
        *changed.pointer_mut(&format!("/cells/0/{field}")).unwrap() = value;
        let error = serde_json::from_value::<aog::object::ObjectModel>(changed).unwrap_err().to_string();
        assert!(error.contains("the cell model is invalid"), "{field}: {error}");
    }
}

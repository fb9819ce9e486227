//! `--features dinov2`, with a tiny random network, whose features tell colours apart.

use std::sync::LazyLock;

use aog::io::{read_image, write_image};
use aog::synthetic::{Animal, Toy};
use aog::{Image, Mask, Model, ParseSettings};

use crate::docs::readme_commands;
use crate::fixture::network::{WIDTH, random_weights, safetensors};
use crate::fixture::{Place, class};

/// A random network knows no deer or fish, so objects are made red and their ground blue.
fn dyed(image: &Image, mask: &Mask) -> Image {
    Image::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue] = image.pixel(x, y).map(|level| level / 4);
        if mask.get(x, y) { [190 + red, green, blue] } else { [red, 110 + green, 160 + blue] }
    })
}

fn dye(place: &Place, folder: &str, seed: u64) {
    let file = place.path(format!("{folder}/images/{seed}.png"));
    write_image(&file, &dyed(&read_image(&file).unwrap(), &place.mask(&format!("{folder}/masks/{seed}.png")))).unwrap();
}

fn with_deer(model: &[u8]) -> Place {
    let place = Place::with(model, 1);
    dye(&place, "data", 100);
    place
}

static DEER: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let place = Place::with(b"", 0);
    for (folder, seed) in [("horses", 0), ("horses", 1), ("new", 100)] {
        place.labelled(folder, seed, &[Animal::Deer]);
        dye(&place, folder, seed);
    }
    std::fs::rename(place.path("new/images"), place.path("new-photos")).unwrap();
    readme_commands("Do better on photos").iter().for_each(|command| _ = place.run(command, 0));
    let iou = place.mask("out/masks/100.png").iou(&place.mask("new/masks/100.png"));
    assert!(iou > 0.8, "{iou}");
    place.bytes("horse.aog")
});

#[test]
fn a_model_finds_its_object_and_nothing_else_at_any_number_of_threads() {
    let place = with_deer(&DEER);
    place.labelled("data", 101, &[]);
    dye(&place, "data", 101);
    [1, 3]
        .into_iter()
        .for_each(|it| _ = place.run(&format!("parse model.aog data/images -o out{it} --threads {it}"), 0));
    assert_eq!(place.cells("out1/counts.csv", "total"), ["1", "0", "1"]);
    assert!(place.bytes("out1/parses.jsonl") == place.bytes("out3/parses.jsonl"));
}

#[test]
fn a_model_runs_only_with_the_weights_that_it_was_trained_with() {
    let place = with_deer(&DEER);
    place.write("other/model.safetensors", &safetensors(&random_weights(WIDTH, 1)));
    place
        .run("parse model.aog data/images -o out --weights other", 1)
        .complains("model.aog: the model was trained with the features `dinov2-");
    place.run("parse model.aog data/images -o out --weights absent", 1).complains("absent");
    place.labelled("geese/goose", 0, &[Animal::Goose]);
    place
        .run("train object geese --add-to model.aog --features dinov2 --weights other -o both.aog", 1)
        .complains("`features` must be");
    assert!(!place.path("out").exists());

    let shown = place.run("show model.aog --weights absent --json", 0).json();
    let model = Model::load(place.path("model.aog")).unwrap();
    assert_eq!(shown["features"], model.features().unwrap());
    let error = model.parse(&read_image(place.path("data/images/100.png")).unwrap(), &ParseSettings::default());
    assert!(error.unwrap_err().to_string().contains("attach"));
}

#[test]
fn offline_the_error_says_what_to_fetch_and_where_to_put_it() {
    let place = with_deer(&DEER);
    let complaint = |arguments: &str| {
        let mut command = place.command(arguments);
        let output = command.env_remove("AOG_WEIGHTS").env("HF_HUB_CACHE", "cache").output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    let said = complaint("train object data --features DINOv2 -o new.aog");
    for words in
        ["HF_HUB_OFFLINE", "https://huggingface.co/facebook/dinov2-small/resolve/", "models--facebook--dinov2-small"]
    {
        assert!(said.contains(words), "{said}");
    }
    assert!(complaint("parse model.aog data/images -o out").contains("trained with weights from a folder"));
}

#[test]
fn keypoints_are_placed_and_boxes_found() {
    let place = Place::new();
    place.people("people", 0..8);
    place.people("new", 100..102);
    place.run("train object people --features dinov2 -o person.aog", 0);
    let figures = place.run("eval person.aog new --json", 0).json();
    assert!(class(&figures, "person")["pck"].as_f64().unwrap() > 0.6, "{figures}");

    for seed in 0..3 {
        let mut example = aog::synthetic::example(seed, &[Animal::Goose]);
        example.image = dyed(&example.image, example.objects[0].mask.as_ref().unwrap());
        place.boxed(&format!("boxes{seed}"), &example);
    }
    place.run("train object boxes0 boxes1 --features dinov2 -o goose.aog", 0);
    let figures = place.run("eval goose.aog boxes2 --threshold 0.5 --json", 0).json();
    assert_eq!(figures["f1"], 1.0, "{figures}");
}

#[test]
fn scenes_are_labelled() {
    let place = Place::new();
    place.scenes("data", 0..6);
    place.scenes("new", 100..102);
    place.run("train scene data --features dinov2 --depth 3 -o scene.aog", 0);
    let figures = place.run("eval scene.aog new --json", 0).json();
    // Trees and grass are one colour. The commonest class alone has a third of the pixels.
    assert!(figures["pixel_accuracy"].as_f64().unwrap() > 0.7, "{figures}");
}

#[test]
fn what_images_share_is_discovered() {
    let place = Place::new();
    place.toys("toys", Some(Toy::Fish), 0..6, 0.0);
    place.toys("new", Some(Toy::Fish), 100..102, 0.0);
    (0..6).for_each(|seed| dye(&place, "toys", seed));
    (100..102).for_each(|seed| dye(&place, "new", seed));
    place.run("discover toys/images --features dinov2 -o fish.aog", 0);
    let figures = place.run("eval fish.aog new --json", 0).json();
    assert!(figures["iou"].as_f64().unwrap() > 0.7, "{figures}");
}

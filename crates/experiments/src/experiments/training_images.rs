//! Figure 3: the sketches, and training images made of them.

use anyhow::Result;
use aog::bits::BitImage;

use crate::dog::CLASS;
use crate::dog::scene::{COVER, FIELD, STRAY_PARTS, Scene, Stage};
use crate::dog::sketches::{self, SKETCHES};
use crate::plot::{Drawing, INK, PALETTE, Style};
use crate::{Context, Experiment, Figure, Outcome, Table};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "figure-3",
    title: "Figure 3: sketches and training images",
    claim: "Images are made of 18 sketches, each of which can lie at any cell. In training images the object lies \
            anywhere, among clutter and partly covered, and each bit flips with probability q.",
    run,
};

const NOISE_LEVELS: [f64; 4] = [0.01, 0.03, 0.1, 0.2];
const CELL: f64 = 8.4;

fn run(context: &Context) -> Result<Outcome> {
    let stage = Stage::new()?;
    let count = context.pick(2000, 200);
    let mut table = Table::new("images", &["q", "visible_face_bits", "clutter_bits", "flipped_bits", "share_flipped"]);
    let mut clean = Vec::new();
    let mut noisy = Vec::new();
    for noise in NOISE_LEVELS {
        let images = context.repeat(&format!("scenes {noise}"), count, |random| {
            let scene = stage.cluttered(random)?;
            let image = scene.image(noise, random)?;
            let flipped = scene.image(0.0, random)?.xor(&image)?.count_ones();
            Ok(([scene.face.count_ones(), scene.clutter.count_ones(), flipped], scene, image))
        })?;
        let mean = |kind: usize| images.iter().map(|one| one.0[kind]).sum::<usize>() as f64 / count as f64;
        let [face, clutter, flipped] = [0, 1, 2].map(|kind| format!("{:.1}", mean(kind)));
        table.push(&[
            &noise,
            &face,
            &clutter,
            &flipped,
            &format!("{:.4}", mean(2) / (SKETCHES.len() * FIELD * FIELD) as f64),
        ]);
        clean.push(explained(&images[0].1).titled("before noise"));
        noisy.push(sketches::picture(&images[0].2, CELL).titled(&format!("q = {noise}")));
    }
    let at_a_tenth = |column| table.numbers(column, &[("q", "0.1")])[0];
    let measured = format!(
        "Each image has {FIELD} by {FIELD} cells and holds a face, {STRAY_PARTS} stray parts and a blank square of \
         {COVER} by {COVER} cells on the face. Over {count} images, a mean of {} of the face's {} sketches stay \
         visible among {} of clutter. At q = 0.1, noise flips {:.0} bits of an image.",
        at_a_tenth("visible_face_bits"),
        stage.truth.sample(CLASS, &mut context.random("face"))?.count_ones(),
        at_a_tenth("clutter_bits"),
        at_a_tenth("flipped_bits"),
    );
    let caption = "Above: the face in black, clutter in blue, and the outline of the cover. Below: the same images as \
                   a learner sees them.";
    Ok(Outcome {
        figures: vec![
            Figure::new("sketches", "The sketches. Each is one channel of an image.", alphabet()?),
            Figure::new("images", caption, Drawing::grid(&[clean, noisy].concat(), NOISE_LEVELS.len(), 10.0)),
        ],
        tables: vec![table],
        measured: vec![measured],
        differences: vec![
            "The sketches and the amounts of clutter and occlusion are ours; the text does not give them. We flip \
             every bit of every channel, as its text says. At its noise levels that hides the face from the eye."
                .into(),
        ],
        ..Outcome::default()
    })
}

fn alphabet() -> Result<Drawing> {
    let tile = |(index, sketch): (usize, &sketches::Sketch)| {
        let bit = BitImage::from_fn((SKETCHES.len(), 1, 1), |channel, _, _| channel == index)?;
        Ok(sketches::picture(&bit, 42.0).titled(sketch.name))
    };
    Ok(Drawing::grid(&SKETCHES.iter().enumerate().map(tile).collect::<Result<Vec<_>>>()?, SKETCHES.len() / 2, 12.0))
}

fn explained(scene: &Scene) -> Drawing {
    let mut drawing = sketches::frame(&scene.face, CELL);
    if let Some(cover) = scene.cover {
        let style = Style::stroke(PALETTE[1], 1.0).dashed().filled(PALETTE[1], 0.1);
        drawing.rectangle(sketches::corner(cover, CELL), (COVER as f64 * CELL, COVER as f64 * CELL), style);
    }
    sketches::trace(&mut drawing, &scene.clutter, CELL, PALETTE[5]);
    sketches::trace(&mut drawing, &scene.face, CELL, INK);
    drawing
}

//! Noisy images beside their detection maps.

use anyhow::Result;
use aog::bits::BitImage;

use super::PARTS;
use crate::dog::scene::Stage;
use crate::dog::{CLASS, sketches};
use crate::plot::{Drawing, INK, PALETTE, Style};
use crate::{Context, Figure};

const CELL: f64 = 10.4;

pub(super) fn figure(context: &Context, stage: &Stage, noise: f64) -> Result<Figure> {
    let random = &mut context.random("maps");
    let mut tiles = Vec::new();
    for _ in 0..2 {
        let scene = stage.aligned(random)?;
        let image = scene.image(noise, random)?;
        let truth = stage.truth.detect(&scene.face)?;
        let found = stage.truth.detect(&image)?;
        tiles.push(sketches::picture(&image, CELL).titled(&format!("image, q = {noise}")));
        let parts = &stage.truth.layers()[0];
        for channel in PARTS.iter().filter_map(|&name| parts.iter().position(|part| part.name() == name)) {
            tiles.push(map(&scene.face, &truth[0], &found[0], channel).titled(parts[channel].name()));
        }
        tiles.push(map(&scene.face, &truth[1], &found[1], 0).titled(CLASS));
    }
    let caption = "Two noisy faces, the maps of three of their parts, and the map of the next layer. A square is a \
                   detection and a ring marks the true place. The clean face lies faintly under each map.";
    Ok(Figure::new("maps", caption, Drawing::grid(&tiles, PARTS.len() + 2, 10.0)))
}

fn map(face: &BitImage, truth: &BitImage, found: &BitImage, channel: usize) -> Drawing {
    let mut drawing = sketches::frame(face, CELL);
    sketches::trace(&mut drawing, face, CELL, [0xdd, 0xe1, 0xe6]);
    for row in 0..face.height() {
        for column in found.channel(channel).ones(row) {
            drawing.rectangle(sketches::corner((row, column), CELL), (CELL, CELL), Style::fill(INK, 1.0));
        }
        for (x, y) in truth.channel(channel).ones(row).map(|column| sketches::corner((row, column), CELL)) {
            drawing.circle((x + CELL / 2.0, y + CELL / 2.0), CELL, Style::stroke(PALETTE[1], 1.4));
        }
    }
    drawing
}

//! Figure 4: photos and their thresholded Gabor responses.

use anyhow::Result;
use aog::synthetic::{self, Animal};
use aog::vision::terminals::{TerminalKind, TerminalMap, Terminals};
use aog::vision::{Point, Pose, Rect};
use aog::{Example, Image};
use rand::RngExt;

use crate::plot::{Align, Drawing, MUTED, Style};
use crate::statistics::Share;
use crate::{Context, Experiment, Figure, Outcome, Table, datasets};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "figure-4",
    title: "Figure 4: thresholded Gabor responses",
    claim: "Thresholding the responses of Gabor filters turns a photo into a binary image, which a clean template with \
            independently flipped bits resembles.",
    run,
};

const KIND: TerminalKind = TerminalKind::Gabor;
const FOLDERS: [&str; 4] = ["horses/dev", "cars/dev", "animals/elephant/dev", "animals/butterfly/dev"];
/// Cells across a picture: fine enough to know the object by.
const COLUMNS: usize = 108;
/// The side of a cell in the drawing, so that four panels fill the width of a page.
const CELL: f64 = 2.0;
/// What is shown around the object, as a share of its mean side.
const MARGIN: f32 = 0.12;
/// A circle of hues, since the last orientation is next to the first.
const HUES: [[u8; 3]; 8] = [
    [200, 30, 45],
    [215, 110, 0],
    [160, 145, 0],
    [50, 140, 40],
    [0, 130, 150],
    [30, 85, 205],
    [115, 55, 195],
    [185, 40, 145],
];
/// The most that the added grain changes a pixel, in grey levels: about that of a camera in poor light.
const GRAIN: i8 = 16;
/// The channels that get a panel of their own.
const SINGLE: [(usize, &str); 2] = [(0, "Upright strokes only"), (4, "Level strokes only")];

fn run(context: &Context) -> Result<Outcome> {
    let (photos, stand_in) = photos(context)?;
    let mut panels = Vec::new();
    let mut pairs = Vec::new();
    let mut table = Table::new("bits", &["photo", "bits", "share ON", "ON lost to grain", "OFF gained from grain"]);
    for (index, example @ Example { name, .. }) in photos.iter().enumerate() {
        let image = &close_up(example);
        let random = &mut context.random(name);
        let grainy = Image::from_fn(image.width(), image.height(), |x, y| {
            let grain = random.random_range(-GRAIN..=GRAIN);
            image.pixel(x, y).map(|level| level.saturating_add_signed(grain))
        });
        let map = read(image);
        let own: Vec<_> = bits(&map).zip(bits(&read(&grainy))).collect();
        let [on, lost, gained] = rates(&own).map(|rate| format!("{rate:.4}"));
        table.push(&[name, &own.len(), &on, &lost, &gained]);
        pairs.extend(own);
        let row = row(image, &map).into_iter();
        panels.extend(row.map(|(title, panel)| if index == 0 { panel.titled(title) } else { panel }));
    }
    let [on, lost, gained] = rates(&pairs).map(|rate| 100.0 * rate);
    let caption = format!(
        "Each object is read as {COLUMNS} cells across, with a bit for each of {} orientations. A cell has the colour of \
         its bits that are ON, and is white if none is.",
        KIND.channels()
    );
    Ok(Outcome {
        figures: vec![Figure::new(
            "responses",
            caption,
            Drawing::grid(&[Drawing::grid(&panels, 2 + SINGLE.len(), 6.0), legend()], 1, 0.0),
        )],
        tables: vec![table],
        measured: vec![format!("Over {} photos, {on:.1}% of the bits are ON.", photos.len())],
        differences: vec![
            "The paper gives neither its filters nor its threshold. Ours is relative: a bit is ON where its filter \
             responds more than the surroundings do, and nearly as much as the strongest orientation there."
                .to_owned(),
            format!(
                "The paper's noise flips ON and OFF bits alike. Here, grain of up to {GRAIN} grey levels turns {lost:.1}% \
                 of the ON bits OFF, and {gained:.1}% of the OFF bits ON."
            ),
        ],
        stand_in,
    })
}

/// Named photos, and what stood in for real ones if there are none.
fn photos(context: &Context) -> Result<(Vec<Example>, Option<String>)> {
    let mut photos = Vec::new();
    for (name, folder) in FOLDERS.iter().filter_map(|&name| Some((name, datasets::folder(context, name)?))) {
        photos.extend(datasets::spread(folder, 1)?.into_iter().map(|photo| named(photo, name)));
    }
    if !photos.is_empty() {
        return Ok((photos, None));
    }
    let random = &mut context.random("animals");
    let drawn =
        [Animal::Deer, Animal::Goose].map(|kind| named(synthetic::example(random.random(), &[kind]), kind.label()));
    let note = format!("Generated animals stand in for photos, which --data would hold in {}.", FOLDERS.join(", "));
    Ok((drawn.into(), Some(note)))
}

/// A path would differ between machines, and with it the table and the grain.
fn named(mut photo: Example, name: &str) -> Example {
    photo.name = name.to_owned();
    photo
}

/// The first object with some of its surroundings.
fn close_up(Example { image, objects, .. }: &Example) -> Image {
    let whole = image.bounds();
    let around = objects.first().map_or(whole, |object| object.bounds.grown(MARGIN * object.bounds.area().sqrt()));
    let Rect { x: left, y: top, width, height } = around.intersection(&whole);
    Image::from_fn(width as usize, height as usize, |x, y| image.pixel(left as usize + x, top as usize + y))
}

fn read(image: &Image) -> TerminalMap {
    let rows = (COLUMNS * image.height() / image.width()).max(1);
    Terminals::new(image, KIND).read(&Pose::scaled(image.width() as f32 / COLUMNS as f32), COLUMNS, rows)
}

fn bits(map: &TerminalMap) -> impl Iterator<Item = bool> {
    map.cells().iter().flat_map(|cell| (0..KIND.channels()).map(move |channel| cell >> channel & 1 == 1))
}

/// Of bits before and after the grain: the share that was ON, and the shares of ON and of OFF bits that changed.
fn rates(pairs: &[(bool, bool)]) -> [f64; 3] {
    let changed = |was: bool| Share::of(pairs.iter().filter(|pair| pair.0 == was).map(|pair| pair.1 != was)).value();
    [Share::of(pairs.iter().map(|pair| pair.0)).value(), changed(true), changed(false)]
}

fn row(image: &Image, map: &TerminalMap) -> Vec<(&'static str, Drawing)> {
    let size = (CELL * map.width() as f64, CELL * map.height() as f64);
    let panel = |picture: &Image| {
        let mut drawing = Drawing::new(size.0, size.1);
        drawing.image(picture, (0.0, 0.0), size);
        drawing.rectangle((0.0, 0.0), size, Style::stroke(MUTED, 0.6));
        drawing
    };
    let mut row = vec![("Photo", panel(image)), ("All orientations", panel(&coloured(map, u8::MAX)))];
    row.extend(SINGLE.map(|(channel, title)| (title, panel(&coloured(map, 1 << channel)))));
    row
}

/// Each cell in the mean colour of its bits among `channels`.
fn coloured(map: &TerminalMap, channels: u8) -> Image {
    Image::from_fn(map.width(), map.height(), |x, y| {
        let cell = map.cell(x as isize, y as isize) & channels;
        let hues = || HUES.iter().enumerate().filter(|(channel, _)| cell >> channel & 1 == 1).map(|(_, hue)| hue);
        let sum = |primary: usize| hues().map(|hue| u32::from(hue[primary])).sum::<u32>();
        [0, 1, 2].map(|primary| sum(primary).checked_div(cell.count_ones()).map_or(u8::MAX, |mean| mean as u8))
    })
}

/// A stroke of each orientation, in its colour.
fn legend() -> Drawing {
    const STEP: f64 = 30.0;
    const LABEL_WIDTH: f64 = 80.0;
    let mut drawing = Drawing::new(LABEL_WIDTH + STEP * HUES.len() as f64, STEP + 6.0);
    drawing.text("Orientation", (0.0, STEP / 2.0), 12.0, Align::Left);
    for (channel, &hue) in HUES.iter().enumerate() {
        let Point { x, y } = KIND.normal(channel).unwrap_or_default();
        let middle = (LABEL_WIDTH + STEP * (channel as f64 + 0.5), STEP / 2.0);
        let end = |reach: f64| (middle.0 - reach * f64::from(y), middle.1 + reach * f64::from(x));
        drawing.line([end(-STEP / 3.0), end(STEP / 3.0)], Style::stroke(hue, 3.5));
    }
    drawing
}

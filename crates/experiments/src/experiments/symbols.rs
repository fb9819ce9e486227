//! Spotting symbols on generated sheets: against the marked examples, the scanner's noise and the wires.

use anyhow::Result;
use aog::parts::{TrainSettings, train};
use aog::synthetic::{DrawingSettings, Symbol, drawing};
use aog::vision::metrics::BoxScores;
use aog::{Evaluation, Example, Findings, Image, ParseSettings, Rotation};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::draws::{Draws, in_words, series};
use crate::plot::{Align, Axis, Drawing, PALETTE, Plot, Style, panels};
use crate::{Context, Experiment, Figure, Outcome, Table, pictures};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "symbols",
    title: "Symbols: mark a few, find them all",
    claim: "Parts that are learned from a few labelled examples are detected reliably in spite of noise and clutter.",
    run,
};

/// The sheets that each sweep changes in one respect.
const BASE: Setting = Setting { kinds: Symbol::ALL.len(), examples: 3.0, noise: 0.04, wires: 10.0 };
const QUICK_BASE: Setting = Setting { kinds: 3, ..BASE };
/// The symbols of each kind on a sheet, and the most in a row.
const EACH: usize = 5;
const COLUMNS: usize = 8;
/// The side of the square that the generator gives each symbol.
const ROOM: usize = 100;

/// Swept counts are real numbers, so that one sweep fits every field.
#[derive(Debug, Clone, Copy)]
struct Setting {
    kinds: usize,
    examples: f64,
    noise: f64,
    wires: f64,
}

struct Sweep {
    name: &'static str,
    set: fn(&mut Setting, f64),
    values: &'static [f64],
}

const SWEEPS: [Sweep; 3] = [
    Sweep { name: "marked examples", set: |setting, value| setting.examples = value, values: &[1.0, 2.0, 3.0, 5.0] },
    Sweep { name: "scanner noise", set: |setting, value| setting.noise = value, values: &[0.0, 0.05, 0.1, 0.15, 0.2] },
    Sweep { name: "wires", set: |setting, value| setting.wires = value, values: &[0.0, 10.0, 20.0, 40.0, 60.0] },
];

/// A model that was trained on one sheet, at work on another.
struct Trial {
    sheet: Example,
    findings: Findings,
    scores: BoxScores,
}

fn run(context: &Context) -> Result<Outcome> {
    let (base, seeds) = context.pick((BASE, 5), (QUICK_BASE, 1));
    let mut table = Table::new("sweeps", &["swept", "value", "ap", "f1", "precision", "recall"]);
    let mut plots = Vec::new();
    let mut measured = vec![method(base, seeds)];
    for sweep in &SWEEPS {
        let points = sweep.measure(context, base, seeds)?;
        for (value, scores) in &points {
            let [ap, f1, precision, recall] =
                [scores.average_precision(), scores.f1(), scores.precision(), scores.recall()]
                    .map(|share| format!("{share:.3}"));
            table.push(&[&sweep.name, value, &ap, &f1, &precision, &recall]);
        }
        let [ap, f1] = [BoxScores::average_precision, BoxScores::f1]
            .map(|score| Draws::gather(points.iter().map(|(value, scores)| (*value, score(scores)))));
        measured.push(format!("By {}, AP is {}. F1 is {}.", sweep.name, in_words(&ap, "at"), in_words(&f1, "at")));
        let plot = Plot::new("", Axis::linear(sweep.name), Axis::linear("score").range(0.0, 1.0)).sized(295.0, 250.0);
        plots.push(plot.with(series("average precision", &ap)).with(series("F1 as accepted", &f1)));
    }
    let caption = format!("Means of {seeds} seeds, in bands from the worst seed to the best.");
    Ok(Outcome {
        figures: vec![
            Figure::new("sweeps", caption, panels(&plots, 3)),
            parsed(&base.trial(&mut context.random("sheets"))?),
        ],
        tables: vec![table],
        measured,
        differences: vec![
            "The paper has no such experiment. The sheets come from our own generator, whose symbols share frames and \
             marks and differ little from copy to copy; real scans are not measured. A box is right at an intersection \
             over union of 0.5. F1 is at the thresholds that training set, and AP also ranks the few best candidates \
             below them."
                .to_owned(),
        ],
        ..Outcome::default()
    })
}

fn method(base: Setting, seeds: usize) -> String {
    let Setting { kinds, examples, noise, wires } = base;
    let (width, height) = base.size();
    format!(
        "A sheet of {width} × {height} pixels has {EACH} each of {kinds} kinds of symbol, at any right angle. Unless swept, \
         {examples} of each kind are marked, the scanner flips a pixel with probability {noise}, and there are {wires} \
         wires. For each of {seeds} seeds, a model learns from one sheet and parses another like it. Ranges are over seeds.",
    )
}

impl Sweep {
    /// The scores of each seed at each value.
    fn measure(&self, context: &Context, base: Setting, seeds: usize) -> Result<Vec<(f64, BoxScores)>> {
        let ends = [self.values[0], self.values[self.values.len() - 1]];
        let mut points = Vec::new();
        for &value in context.pick(self.values, &ends) {
            let mut setting = base;
            (self.set)(&mut setting, value);
            // Every point has the same seeds, so its symbols stand in the same places and only the setting differs.
            points.extend(context.repeat("sheets", seeds, |random| Ok((value, setting.trial(random)?.scores)))?);
        }
        Ok(points)
    }
}

impl Setting {
    /// No more rows than the symbols need, since time goes with the area.
    fn size(&self) -> (usize, usize) {
        (ROOM * COLUMNS, ROOM * (self.kinds * EACH).div_ceil(COLUMNS))
    }

    fn trial(&self, random: &mut ChaCha8Rng) -> Result<Trial> {
        let mut sheets = DrawingSettings::default();
        sheets.size = self.size();
        sheets.each = EACH;
        sheets.quarter_turns = true;
        sheets.symbols.truncate(self.kinds);
        sheets.noise = self.noise as f32;
        sheets.wires = self.wires as usize;
        let sheet = drawing(random.random(), &sheets);
        sheets.labelled = Some(self.examples as usize);
        let (model, _) = train(&[drawing(random.random(), &sheets)], &[], &TrainSettings::default(), &|_| {})?;
        let mut search = ParseSettings::default();
        search.rotation = Rotation::Quarters;
        let findings = model.parse(&sheet.image, &search)?;
        Ok(Trial { scores: Evaluation::of_example(&sheet, &findings).boxes, sheet, findings })
    }
}

fn parsed(Trial { sheet, findings, scores }: &Trial) -> Figure {
    /// Keeps a box clear of the strokes in it.
    const CLEARANCE: f32 = 4.0;
    /// Paler ink lets the boxes stand out.
    const DARKEST: u8 = 110;
    const TAG_HEIGHT: f64 = 13.0;
    let (columns, rows) = (sheet.image.width(), sheet.image.height());
    let paled = Image::from_fn(columns, rows, |x, y| sheet.image.pixel(x, y).map(|level| level.max(DARKEST)));
    let mut picture = pictures::fitted(&paled, (columns as f64, rows as f64));
    for object in &findings.objects {
        let kind = Symbol::ALL.iter().position(|symbol| symbol.label() == object.label).unwrap_or(0);
        let colour = PALETTE[kind % PALETTE.len()];
        let bounds = object.bounds.grown(CLEARANCE);
        let [x, y, width, height] = [bounds.x, bounds.y, bounds.width, bounds.height].map(f64::from);
        picture.rectangle((x, y), (width, height), Style::stroke(colour, 2.0));
        picture.rectangle((x, y + height), (width, TAG_HEIGHT), Style::stroke(colour, 2.0).filled([255; 3], 1.0));
        picture.text(&object.label, (x + width / 2.0, y + height + TAG_HEIGHT / 2.0), 10.0, Align::Centre);
    }
    let caption = format!(
        "The first seed's sheet, with nothing swept and its ink paled. It has {} symbols; {} boxes are accepted, with an F1 of {:.2}.",
        scores.objects(),
        scores.accepted(),
        scores.f1()
    );
    Figure::new("sheet", caption, Drawing::grid(&[picture], 1, 12.0))
}

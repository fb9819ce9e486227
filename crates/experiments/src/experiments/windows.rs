//! Detecting a part by the probability of a window, beside the vote that replaces it.

use anyhow::{Context as _, Result};
use aog::bits::BitImage;
use aog::parts::layers::{Part, WindowMixture};
use rand_chacha::ChaCha8Rng;

use crate::plot::{Axis, Plot, Series, panels};
use crate::{Context, Experiment, Figure, Outcome, Table, dog};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "window-probability",
    title: "Detection by the probability of a window",
    claim: "A part is found where its mixture gives a window enough probability. The threshold can be set so that \
            misses are as frequent as false alarms.",
    run,
};

const NOISE_LEVELS: [f64; 5] = [0.02, 0.05, 0.1, 0.2, 0.3];
const RULES: [&str; 3] = ["p(x)", "p(x) over that of an empty window", "vote"];
/// It has two patterns of one size.
const PART: &str = "left ear";
/// A sheet has this many tiles a side, each for one trial.
const TILES: usize = 50;

fn run(context: &Context) -> Result<Outcome> {
    let library = dog::library()?;
    let part = library.iter().find(|part| part.name() == PART).context("the dog lacks the part")?;
    let sheets = context.pick(40, 2);
    let mut table = Table::new("errors", &["q", "rule", "error"]);
    for noise in NOISE_LEVELS {
        let [with, without] = [true, false].map(|is_there| {
            let purpose = format!("windows {noise} {is_there}");
            context.repeat(&purpose, sheets, |random| scores(part, noise, is_there, random)).map(|all| all.concat())
        });
        let (with, without) = (with?, without?);
        for (rule, name) in RULES.iter().enumerate() {
            let [with, without] = [&with, &without].map(|all| all.iter().map(|scores| scores[rule]).collect());
            table.push(&[&noise, name, &format!("{:.5}", balanced_error(with, without))]);
        }
    }
    let curve = |rule| Series::curve(rule, NOISE_LEVELS.into_iter().zip(table.numbers("error", &[("rule", rule)])));
    let plot = Plot::new(PART, Axis::linear("noise of the image, q"), Axis::log("error rate"));
    let plot = RULES.map(curve).into_iter().fold(plot, Plot::with);
    let usual = table.numbers("error", &[("q", "0.1")]);
    let caption = "The larger of the rates of misses and of false alarms, at the threshold that makes it least.";
    Ok(Outcome {
        figures: vec![Figure::new("errors", caption, panels(&[plot], 1))],
        measured: vec![format!(
            "At q = 0.1, in {} windows with the part and as many without, p(x) errs at a rate of {:.3}. Its ratio to \
             the probability of an empty window errs at {:.4}, and a vote of ON bits at {:.4}.",
            sheets * TILES * TILES,
            usual[0],
            usual[1],
            usual[2],
        )],
        tables: vec![table],
        differences: vec![
            "The ratio is ours. Most of p(x) is the price of stray bits, which a window has with or without the part."
                .to_owned(),
        ],
        ..Outcome::default()
    })
}

/// Each rule's score in each tile of a noisy sheet. The patterns take turns, as their equal weights ask.
fn scores(part: &Part, noise: f64, is_there: bool, random: &mut ChaCha8Rng) -> Result<Vec<[f64; 3]>> {
    let first = &part.patterns()[0];
    let (channels, height, width) = first.bits().shape();
    let corners = (0..TILES * TILES).map(|tile| (tile / TILES * height, tile % TILES * width));
    let mut sheet = BitImage::zeros((channels, TILES * height, TILES * width))?;
    for ((row, column), pattern) in corners.clone().zip(part.patterns().iter().cycle()).filter(|_| is_there) {
        sheet.paste(pattern.bits(), (row as isize, column as isize))?;
    }
    sheet.add_noise(noise, random)?;
    let mixture = WindowMixture::new(part, noise)?;
    let (logs, ratios, votes) =
        (mixture.log_probabilities(&sheet)?, mixture.log_ratios(&sheet)?, part.respond(&sheet)?);
    let anchors = corners.map(|(row, column)| (row + first.anchor().0, column + first.anchor().1));
    Ok(anchors.map(|at| [logs[at], ratios[at], votes.get(0, at.0, at.1).into()]).collect())
}

fn balanced_error(mut with: Vec<f64>, mut without: Vec<f64>) -> f64 {
    /// Scores that differ by less are one score, so that rounding does not choose among tied windows.
    const TIE: f64 = 1e-9;
    with.sort_by(f64::total_cmp);
    without.sort_by(f64::total_cmp);
    let below = |all: &[f64], least: f64| all.partition_point(|&score| score < least - TIE) as f64 / all.len() as f64;
    with.iter().map(|&least| below(&with, least).max(1.0 - below(&without, least))).fold(1.0, f64::min)
}

//! Figure 5: detecting parts lowers the noise.

mod maps;
mod trials;

use anyhow::Result;
use aog::parts::layers::Part;

use self::trials::{Errors, Rule};
use crate::dog::scene::Stage;
use crate::plot::{Axis, Plot, Series, panels};
use crate::statistics::Share;
use crate::{Context, Experiment, Figure, Outcome, Table};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "figure-5",
    title: "Figure 5: noise before and after part detection",
    claim: "A part that accepts any window within half its bits of its template errs as rarely as the tail of a \
            binomial distribution says. So its detection map is far cleaner than the image: a part of 9 bits turns q = \
            0.1 into less than 0.001.",
    run,
};

const NOISE_LEVELS: [f64; 6] = [0.05, 0.1, 0.15, 0.2, 0.25, 0.3];
/// The paper's level for this figure.
const NOISE: f64 = 0.1;
/// Parts of 5, 7 and 9 sketches.
const PARTS: [&str; 3] = ["nose", "left ear", "left cheek"];
const RULES: [(Rule, &str); 3] = [
    (Rule::WholeWindow, "whole window,\none template"),
    (Rule::Vote, "vote of ON bits,\none template"),
    (Rule::Detection, "whole part,\nsuppressed"),
];

fn run(context: &Context) -> Result<Outcome> {
    let stage = Stage::new()?;
    let parts: Vec<&Part> =
        PARTS.iter().filter_map(|&name| stage.library.iter().find(|part| part.name() == name)).collect();
    let (tails, by_noise, within) = against_the_formula(context, &parts)?;
    let (rules, by_rule) = by_rule(context, &parts)?;

    let of_nine = |table: &Table, column, filter| table.numbers(column, &[("sketches", "9"), filter])[0];
    let of_rule = |rule: usize, sketches, column| rules.numbers(column, &[("sketches", sketches)])[rule];
    let measured = vec![
        format!(
            "At q = 0.1, a template of 9 sketches is missed at a rate of {:.5} and falsely found at {:.5}; the formula \
             gives {:.5}. Over all sizes and noise levels, the formula lies within the 95% interval of {} of {} rates.",
            of_nine(&tails, "miss", ("q", "0.1")),
            of_nine(&tails, "false_alarm", ("q", "0.1")),
            of_nine(&tails, "formula", ("q", "0.1")),
            within.successes,
            within.trials,
        ),
        format!(
            "A whole part errs more. The nose, with two templates of 5 sketches and its non-maxima suppressed, \
             has {:.4} misses and {:.4} false alarms, where one template has {:.4} and {:.4}.",
            of_rule(2, "5", "miss"),
            of_rule(2, "5", "false_alarm"),
            of_rule(1, "5", "miss"),
            of_rule(1, "5", "false_alarm"),
        ),
    ];
    let difference = format!(
        "The formula holds only if just the template's ON bits are counted. The paper counts the Hamming distance over \
         the whole window, where a sparse template differs from an empty background in few bits. Even at its best \
         threshold, that rule misses the template of 9 sketches at a rate of {:.2} and falsely finds it at {:.2}: more \
         noise than the image had.",
        of_rule(0, "9", "miss"),
        of_rule(0, "9", "false_alarm"),
    );
    let caption = "Left: the formula (lines) and measured misses and false alarms (marks), with 95% intervals. Right: \
                   the larger of the two rates under three rules.";
    Ok(Outcome {
        figures: vec![
            maps::figure(context, &stage, NOISE)?,
            Figure::new("rates", caption, panels(&[by_noise, by_rule], 2)),
        ],
        tables: vec![tails, rules],
        measured,
        differences: vec![difference],
        ..Outcome::default()
    })
}

fn sketches(part: &Part) -> usize {
    part.patterns()[0].bits().count_ones()
}

fn series_name(part: &Part) -> String {
    format!("{} ({} sketches)", part.name(), sketches(part))
}

/// The range of the noise levels, in steps small enough for a smooth line.
fn fine_levels() -> impl Iterator<Item = f64> {
    (10..=60).map(|step| f64::from(step) / 200.0)
}

fn image_noise(points: impl IntoIterator<Item = (f64, f64)>) -> Series {
    Series::line("noise of the image", points).dashed().colour(6)
}

/// Also says how often the formula lies within the measured interval.
fn against_the_formula(context: &Context, parts: &[&Part]) -> Result<(Table, Plot, Share)> {
    let mut table = Table::new("tails", &["sketches", "q", "formula", "miss", "false_alarm", "parts", "empty_places"]);
    let mut plot = Plot::new("One template", Axis::linear("noise of the image, q"), Axis::log("error rate"));
    let mut verdicts = Vec::new();
    for (colour, part) in parts.iter().enumerate() {
        let formula = |noise: f64| Ok((noise, part.patterns()[0].rates(noise, noise)?.0));
        let mut marks = Vec::new();
        for noise in NOISE_LEVELS {
            let Errors { misses, false_alarms } = trials::measure(context, part, Rule::Vote, noise)?;
            let tail = formula(noise)?.1;
            let [expected, miss, false_alarm] =
                [tail, misses.value(), false_alarms.value()].map(|rate| format!("{rate:.6}"));
            table.push(&[
                &sketches(part),
                &noise,
                &expected,
                &miss,
                &false_alarm,
                &misses.trials,
                &false_alarms.trials,
            ]);
            verdicts
                .extend([misses, false_alarms].map(|share| (share.interval().0..=share.interval().1).contains(&tail)));
            marks.extend([(noise, misses), (noise, false_alarms)]);
        }
        let line = fine_levels().map(formula).collect::<Result<Vec<_>>>()?;
        let points = Series::points(series_name(part), marks.iter().map(|(noise, share)| (*noise, share.value())));
        let points = points.band(marks.iter().map(|(noise, share)| (*noise, share.interval().0, share.interval().1)));
        plot = plot.with(Series::line("", line).colour(colour)).with(points.colour(colour));
    }
    Ok((table, plot.with(image_noise(fine_levels().map(|noise| (noise, noise)))), Share::of(verdicts)))
}

fn by_rule(context: &Context, parts: &[&Part]) -> Result<(Table, Plot)> {
    let mut table = Table::new("rules", &["rule", "part", "sketches", "miss", "false_alarm"]);
    let rules = Axis::categories("", RULES.map(|(_, name)| name));
    let mut plot = Plot::new(format!("Three rules at q = {NOISE}"), rules, Axis::log("error rate"));
    for (colour, part) in parts.iter().enumerate() {
        let mut worst = Vec::new();
        for (rule, name) in RULES {
            let Errors { misses, false_alarms } = trials::measure(context, part, rule, NOISE)?;
            let [miss, false_alarm] = [misses, false_alarms].map(|share| format!("{:.5}", share.value()));
            table.push(&[&name.replace('\n', " "), &part.name(), &sketches(part), &miss, &false_alarm]);
            worst.push(misses.value().max(false_alarms.value()));
        }
        plot = plot.with(Series::bars(series_name(part), worst).colour(colour));
    }
    Ok((table, plot.with(image_noise([(-0.5, NOISE), (RULES.len() as f64 - 0.5, NOISE)]))))
}

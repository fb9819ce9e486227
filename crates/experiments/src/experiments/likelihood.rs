//! Maximum likelihood, on parses that are drawn from known weights.

mod strip;

use anyhow::Result;
use aog::rcm::learning::MaxLikelihood;

use self::strip::{PLANTED, Strips};
use crate::draws::{self, Draws};
use crate::plot::{Axis, Plot, Series, panels};
use crate::{Context, Experiment, Figure, Outcome, Table};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "likelihood",
    title: "Maximum-likelihood weights",
    claim: "Maximum likelihood is the usual way to learn such weights, but it needs the partition function, which is \
            hard to compute. The perceptron and max-margin do without.",
    run,
};

/// Each is a column of the table and a panel of the figure.
const MEASURES: [&str; 2] = ["degrees from the planted weights", "excess log-loss"];

fn run(context: &Context) -> Result<Outcome> {
    let counts: &[usize] = context.pick(&[10, 30, 100, 300], &[10, 300]);
    let test = Strips::new(context.pick(2000, 500), &mut context.random("test strips"))?;
    let mut plain = MaxLikelihood::default();
    plain.penalty = 0.0;
    let log_loss = |weights: &[f64]| plain.objective(&test, weights).map(|(value, _)| value);
    let least = log_loss(&PLANTED)?;

    let mut table = Table::new("fits", &["examples", MEASURES[0], MEASURES[1]]);
    for &count in counts {
        let fits = context.repeat(&format!("{count} strips"), context.pick(5, 1), |random| {
            let weights = MaxLikelihood::default().fit(&Strips::new(count, random)?)?.weights;
            Ok((degrees_off(&weights), log_loss(&weights)? - least))
        })?;
        for (degrees, excess) in fits {
            table.push(&[&count, &format!("{degrees:.2}"), &format!("{excess:.4}")]);
        }
    }
    let [angles, losses] = MEASURES
        .map(|measure| Draws::gather(table.numbers("examples", &[]).into_iter().zip(table.numbers(measure, &[]))));
    let plot = |measure: &str, curve: &[Draws]| {
        Plot::new("", Axis::log("examples"), Axis::log(measure)).with(draws::series("maximum likelihood", curve))
    };
    let theory = counts.iter().map(|&count| (count as f64, PLANTED.len() as f64 / (2 * count) as f64));
    let theory = Series::line("weights / (2 × examples)", theory).dashed();
    let plots = [plot(MEASURES[0], &angles), plot(MEASURES[1], &losses).with(theory)];
    let caption = "The mean and the range of the draws. The log-loss is that of unseen parses, in nats above the planted \
                   weights' own. The dashed line is what theory expects of it, given many examples.";
    Ok(Outcome {
        figures: vec![Figure::new("fits", caption, panels(&plots, 2))],
        measured: vec![format!(
            "A head and a tail of two kinds lie on a strip, drawn from {} planted weights. By the number of parses that \
             are learned from, the log-loss of unseen ones exceeds that of the planted weights by {}.",
            PLANTED.len(),
            draws::in_words(&losses, "from"),
        )],
        tables: vec![table],
        differences: vec![
            "The paper does not try it. Here a node has few enough states for the partition function to be exact."
                .to_owned(),
        ],
        ..Outcome::default()
    })
}

fn degrees_off(weights: &[f64]) -> f64 {
    let dot = |left: &[f64], right: &[f64]| left.iter().zip(right).map(|(left, right)| left * right).sum::<f64>();
    (dot(weights, &PLANTED) / (dot(weights, weights) * dot(&PLANTED, &PLANTED)).sqrt()).min(1.0).acos().to_degrees()
}

//! `aog bounds em`.

use anyhow::Result;
use aog::counted;
use aog::pac::{Condition, EmProblem};
use serde_json::{Value, json};

use super::digits::rounded;
use crate::arguments::bounds::Em;
use crate::summary::Summary;

const CAVEAT: &str = "\
The conditions are sufficient and far from necessary: EM usually succeeds with far less.";

pub(super) fn run(arguments: &Em) -> Result<Summary> {
    let mut problem = EmProblem::new(arguments.templates.get(), arguments.noise, arguments.separation);
    problem.least_weight = arguments.least_weight.unwrap_or(problem.least_weight);
    problem.epsilon = arguments.epsilon;
    problem.delta = arguments.delta;
    let seeds = problem.seeds()?;
    let least = problem.least_sizes()?;
    let given = arguments.dimension.zip(arguments.examples);
    let checked = given.map(|(dimension, examples)| problem.conditions(dimension.get() as u64, examples.get() as u64));
    let conditions = checked.transpose()?.unwrap_or_default();
    let failing = conditions.iter().filter(|condition| !condition.holds).count();

    let mut text = format!("The guarantee: except with probability {}, two rounds of EM ", problem.delta);
    text += &format!("from {seeds} seeds learn {}\n", counted(problem.templates, "template"));
    text += &format!("to within {} bits of what knowing ", rounded(problem.epsilon * problem.noise));
    text += "each example's template would give.\n\n";
    if let Some((dimension, examples)) = given {
        let verdict = match failing {
            0 => "applies: every condition holds".into(),
            _ => format!("does not apply: {failing} of {} conditions fail", conditions.len()),
        };
        text += &format!(
            "For {} of {} it {verdict}.\n",
            counted(examples.get(), "example"),
            counted(dimension.get(), "bit")
        );
        text.extend(conditions.iter().map(describe));
        text += "\n";
    }
    text += &match least {
        Some(least) => format!("It needs at least {} bits, and then {} examples.", least.dimension, least.examples),
        None => format!("No data set is large enough: {}.", obstacle(&problem)?),
    };

    let listed = conditions.iter().map(|&Condition { name, meaning, value, bound, holds, .. }| {
        json!({"name": name, "meaning": meaning, "value": value, "bound": bound, "holds": holds})
    });
    let json = json!({
        "seeds": seeds,
        "least_bits": least.map(|least| least.dimension),
        "least_examples": least.map(|least| least.examples),
        "holds": given.map(|_| failing == 0),
        "conditions": listed.collect::<Value>(),
    });
    Ok(Summary { text: format!("{text}\n{CAVEAT}"), json })
}

fn describe(condition: &Condition) -> String {
    let verdict = if condition.holds { "holds" } else { "FAILS" };
    let sides = match condition.bound {
        Some(bound) => format!("{} against {}", rounded(condition.value), rounded(bound)),
        None => "undefined, since B or E fails".into(),
    };
    format!("  {:<2}  {verdict}  {:<50}{sides}\n", condition.name, condition.meaning)
}

/// What fails even for the largest data set.
fn obstacle(problem: &EmProblem) -> Result<String> {
    let conditions = problem.conditions(u64::MAX, u64::MAX)?;
    let obstacle = conditions.iter().find(|condition| !condition.holds);
    Ok(obstacle.map_or("the sizes would be above 9e15".into(), |condition| format!("it needs {}", condition.meaning)))
}

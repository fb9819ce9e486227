//! `aog bounds part`.

use anyhow::Result;
use aog::counted;
use aog::pac::{Part, Rates};
use serde_json::{Value, json};

use super::digits::rounded;
use crate::arguments::bounds;
use crate::summary::Summary;

/// Smaller rates underflow.
const LEAST_RATE: f64 = 1e-300;

pub(super) fn run(arguments: &bounds::Part) -> Result<Summary> {
    let bits = arguments.bits.get();
    let noise = arguments.noise;
    let differing = arguments.differing.unwrap_or(arguments.bits).get();
    let part = Part::new(bits, noise)?.against(differing)?;
    let best = part.best_rates();
    let differing_only = Part::new(differing, noise)?.best_rates();
    let chosen = arguments.threshold.map_or(best, |threshold| part.rates(threshold));

    let rate =
        |rate: f64| if rate < LEAST_RATE && noise > 0.0 { format!("below {LEAST_RATE:e}") } else { rounded(rate) };
    let describe = |heading: &str, Rates { threshold, miss, false_alarm, .. }| {
        let miss = rate(miss);
        let false_alarm = rate(false_alarm);
        format!(
            "\n{heading}, which allows {}:\n  the part is missed with probability {miss};\n  \
             the other content is taken for it with probability {false_alarm}.",
            counted(threshold, "wrong bit")
        )
    };
    let mut text = format!("A part of {}, against content that differs in {differing}. ", counted(bits, "bit"));
    text += &format!("Each bit is flipped with probability {noise}.");
    if chosen != best {
        text += &describe("At the given threshold", chosen);
    }
    text += &describe("At the best threshold", best);
    if differing < bits {
        text += &describe("Comparing only the bits that differ, at the best threshold", differing_only);
    }

    let mut json = rates_json(chosen);
    json["best"] = rates_json(best);
    json["differing_only"] = rates_json(differing_only);
    Ok(Summary { text, json })
}

fn rates_json(rates: Rates) -> Value {
    json!({"threshold": rates.threshold, "miss": rates.miss, "false_alarm": rates.false_alarm})
}

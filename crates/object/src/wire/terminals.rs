//! Terminals to and from their stored form.

use aog_vision::Probe;

use super::checks::{GREATEST_VALUE, bounded, in_range, require};
use super::v2::TerminalsV2;
use crate::Error;
use crate::model::{Rule, TerminalParameters, Terminals};

impl From<&Terminals> for TerminalsV2 {
    fn from(it: &Terminals) -> Self {
        let TerminalParameters {
            template_gain,
            plane_gain,
            floor,
            fit_range: [chance, best],
            fit_power,
            figure_gain,
            shape_gain,
            rule,
        } = it.parameters;
        Self {
            probe: it.probe.stored(),
            of_part: it.of_part.iter().map(|plane| plane.map(|plane| plane as u32)).collect(),
            figure: it.figure.map(|plane| plane as u32),
            prototype: it.prototype.to_vec(),
            usual: [it.usual_fit, it.usual_likeness, it.strictness],
            parameters: [template_gain, plane_gain, floor, chance, best, fit_power, figure_gain, shape_gain],
            rule: (rule.weights, rule.sharpening),
        }
    }
}

impl TerminalsV2 {
    /// `channels` are those of the model's feature map, if it has one.
    pub(super) fn open(self, parts: usize, channels: Option<usize>) -> Result<Terminals, Error> {
        let probe = channels.and_then(|channels| Probe::from_stored(self.probe, channels));
        let probe = probe.ok_or(Error::InvalidModel("its terminals do not fit its features"))?;
        let are_there =
            self.of_part.iter().chain([&self.figure]).flatten().all(|&plane| (plane as usize) < probe.planes());
        require(are_there && self.of_part.len() == parts, "its terminals do not fit its parts")?;
        let rule = Rule { weights: self.rule.0, sharpening: self.rule.1 };
        bounded(self.prototype.iter().chain(&rule.weights).chain(rule.sharpening.iter().flatten()))?;
        in_range(self.usual.iter().chain(&self.parameters), 1e-6, GREATEST_VALUE)?;
        let [template_gain, plane_gain, floor, chance, best, fit_power, figure_gain, shape_gain] = self.parameters;
        in_range([&chance], 0.0, 0.9)?;
        in_range([&best, &fit_power, &self.usual[2]], 0.0, 10.0)?;
        Ok(Terminals {
            probe,
            of_part: self.of_part.into_iter().map(|plane| plane.map(|plane| plane as usize)).collect(),
            figure: self.figure.map(|plane| plane as usize),
            prototype: self.prototype.into(),
            usual_fit: self.usual[0],
            usual_likeness: self.usual[1],
            strictness: self.usual[2],
            parameters: TerminalParameters {
                template_gain,
                plane_gain,
                floor,
                fit_range: [chance, best],
                fit_power,
                figure_gain,
                shape_gain,
                rule,
            },
        })
    }
}

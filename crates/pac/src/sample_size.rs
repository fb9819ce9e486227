//! Theorem 1, solved for each of its four quantities.

use crate::error::{fraction, positive};
use crate::{Error, Magnitude};

/// So many examples suffice: except with probability `delta`, every hypothesis that gets all of them right has an
/// error below `epsilon`. The result is a whole number.
///
/// # Errors
///
/// If `epsilon` or `delta` is not between 0 and 1.
pub fn examples_needed(capacity: Magnitude, epsilon: f64, delta: f64) -> Result<Magnitude, Error> {
    fraction("epsilon", epsilon)?;
    fraction("delta", delta)?;
    Ok(capacity.adjust(|nats| nats - delta.ln()).over(epsilon).adjust(f64::ceil))
}

/// The error that so many examples guarantee, except with probability `delta`. It is 1 if they guarantee nothing.
///
/// # Errors
///
/// If there are no examples, or `delta` is not between 0 and 1.
pub fn error_bound(capacity: Magnitude, examples: usize, delta: f64) -> Result<f64, Error> {
    fraction("delta", delta)?;
    Ok(((capacity.value() - delta.ln()) / positive("the number of examples", examples)?).min(1.0))
}

/// A bound on the probability that a hypothesis with an error of `epsilon` or more gets so many examples right. It is 1
/// if they guarantee nothing.
///
/// # Errors
///
/// If `epsilon` is not between 0 and 1.
pub fn failure_probability(capacity: Magnitude, examples: usize, epsilon: f64) -> Result<f64, Error> {
    fraction("epsilon", epsilon)?;
    Ok((capacity.value() - epsilon * examples as f64).exp().min(1.0))
}

/// The largest capacity for which so many examples suffice; `None` if they do not even for a single hypothesis.
///
/// # Errors
///
/// If `epsilon` or `delta` is not between 0 and 1.
pub fn affordable_capacity(examples: usize, epsilon: f64, delta: f64) -> Result<Option<Magnitude>, Error> {
    fraction("epsilon", epsilon)?;
    fraction("delta", delta)?;
    Ok(Magnitude::new(epsilon * examples as f64 + delta.ln()).ok())
}

//! Why learning failed.

/// Why training failed. `E` is the [problem's own error](crate::Problem::Error).
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error<E> {
    /// A setting is out of range.
    #[error("`{name}` must be {requirement}")]
    Setting {
        /// The setting's field.
        name: &'static str,
        /// What it must satisfy.
        requirement: &'static str,
    },
    /// A setting that holds a value for each weight has another length.
    #[error("`{name}` has {length} values, but the problem has {dimension} weights")]
    Length {
        /// The setting's field.
        name: &'static str,
        /// Its length.
        length: usize,
        /// The problem's dimension.
        dimension: usize,
    },
    /// There is nothing to learn from.
    #[error("the problem has no examples")]
    NoExamples,
    /// The problem added to a feature that does not exist.
    #[error("example {example} has feature {index}, but the problem has {dimension} weights")]
    FeatureIndex {
        /// The example's index.
        example: usize,
        /// The feature's index.
        index: usize,
        /// The problem's dimension.
        dimension: usize,
    },
    /// A feature is infinite or NaN.
    #[error("feature {index} of example {example} is not finite")]
    FeatureValue {
        /// The example's index.
        example: usize,
        /// The feature's index.
        index: usize,
    },
    /// A loss is negative, infinite or NaN.
    #[error("example {example} has a loss of {loss}, but a loss must be finite and not negative")]
    Loss {
        /// The example's index.
        example: usize,
        /// The loss that it was given.
        loss: f64,
    },
    /// A weight grew past the range of `f64`.
    #[error("the weights overflowed on example {example}: lower `learning_rate` or `c`, or scale the features down")]
    Overflow {
        /// The example's index.
        example: usize,
    },
    /// A checkpoint is damaged, or comes from another problem or other settings.
    #[error("the checkpoint does not fit: {reason}")]
    Checkpoint {
        /// What is wrong with it.
        reason: &'static str,
    },
    /// The problem returned an error.
    #[error("example {example} could not be searched")]
    Problem {
        /// The example's index.
        example: usize,
        /// The problem's error.
        source: E,
    },
}

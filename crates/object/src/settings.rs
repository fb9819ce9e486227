/// How to train. Start from [`default`](Self::default) and change fields.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TrainSettings {
    /// Decides every random choice.
    pub seed: u64,
    /// Keeps only this many objects of each class, drawn by the seed.
    pub examples: Option<usize>,
    /// Passes of the perceptron over the objects. With 0 the weights stay at their closed-form start.
    pub epochs: usize,
    /// Whether sibling parts pay for the shape of the triangles that they form.
    pub triplets: bool,
}

impl Default for TrainSettings {
    fn default() -> Self {
        Self { seed: 0, examples: None, epochs: 4, triplets: true }
    }
}

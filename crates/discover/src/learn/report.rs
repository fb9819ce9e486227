//! What discovery tells its caller.

use aog_vision::Image;

/// What discovery found on its way.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct DiscoverReport {
    /// The images that were learned from.
    pub images: usize,
    /// The backgrounds that were used.
    pub backgrounds: usize,
    /// In the order of the model's labels.
    pub aspects: Vec<AspectReport>,
    /// The hierarchy's dictionaries, from triplets of edgelets up to the level of the object.
    pub levels: Vec<LevelReport>,
    /// The size of the grammar's triplet dictionary.
    pub triplets: usize,
    /// What the user should know, such as images that were left out.
    pub warnings: Vec<String>,
}

/// One kind or view of object.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct AspectReport {
    /// What its objects are called in parses.
    pub label: String,
    /// The images that show it, by their places among those that were given.
    pub images: Vec<usize>,
    /// Its triplets of interest points; none in a hierarchy.
    pub triplets: usize,
    /// Its edgelets and its silhouette, as far as it has those, and else its points.
    pub picture: Image,
}

/// The steps that made one level's dictionary. Each takes what the one before left.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct LevelReport {
    /// Triplets of the level below, as the images show them.
    pub composed: Concepts,
    /// The likeliest of those, each moved to the middle of its like in the other images.
    pub clustered: Concepts,
    /// Those that fit the images better than chance does.
    pub suspicious: Concepts,
    /// Of those that explain the same pixels, the best.
    pub kept: Concepts,
}

/// Some concepts of one level.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Concepts {
    /// How many there are.
    pub count: usize,
    /// The mean shapes of up to twelve, spread from the first, which is the best, to the last.
    pub pictures: Vec<Image>,
}

//! Finds rigid parts by their edges at any angle, with a sub-pixel pose. `examples/locate.rs` shows the calls.
//!
//! # The model
//!
//! A [`Template`] holds the edges of one example, each with the profile of the gradient across it. The search is
//! Steger's shape-based matching, from coarse to fine. The *evidence* of a pose is the share of those edges that the image
//! has there, and the pose is then refined by robust least squares.
//!
//! | Shape-based matching | Here | Why |
//! |---|---|---|
//! | The top level sums cosines | It adds bytes from maps of responses, as LINE-2D does | All turns take milliseconds |
//! | An edge is a point and a direction | It is a profile | Soft edges have no point, and noise moves a maximum more |
//! | Boxes that overlap suppress each other | Only matches that claim the same edges do | Parts lie in piles |
//! | The best pose wins | The plainest of those that no edge tells apart | Symmetric parts keep one angle |

mod features;
mod learn;
mod model;
mod search;
mod wire;

pub use aog_detect as detect;
pub use aog_vision as vision;
pub use learn::{Look, Sample, are_drawings, looks, may_be_written, train};
pub use model::PoseModel;
pub use model::template::Template;
pub use search::matched::Match;
pub use wire::FORMAT_VERSION;

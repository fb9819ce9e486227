//! Detection as the paper has it: by the probability of each window under a part's mixture.
//!
//! The paper fixes the formula, and that it is compared with a threshold. It takes all patterns to have one size; we pad
//! the smaller ones with OFF bits about their anchors. The ratio to an empty window is ours too.

use aog_bits::{BitImage, Template};
use ndarray::Array2;

use super::part::Part;
use super::window::Window;
use crate::error::{Error, require};

/// A part as a distribution over windows of `d` bits: one of its patterns `T` is drawn by its weight `w`, and each bit
/// is flipped with the chance `q`. With `D` the Hamming distance,
///
/// ```text
/// p(x) = Σ w · q^D(x, T) · (1 − q)^(d − D(x, T))
/// ```
///
/// Its maps have a value for each cell of the image, for the window that has its anchor there. Bits beyond the border
/// count as OFF. Quorums and slack play no part.
#[derive(Debug, Clone)]
pub struct WindowMixture {
    /// The logarithm of each pattern's share, and what counts the distance to it.
    components: Vec<(f64, Template)>,
    /// Of a window: channels, height and width.
    shape: (usize, usize, usize),
    noise: f64,
}

impl WindowMixture {
    /// The mixture of a part's patterns at a level of noise.
    ///
    /// # Errors
    ///
    /// If the noise is not above 0 and at most ½, or a window has more than 65,535 bits.
    pub fn new(part: &Part, noise: f64) -> Result<Self, Error> {
        require(noise > 0.0 && noise <= 0.5, "the noise", "above 0 and at most 0.5")?;
        let sizes = part.patterns().iter().map(|pattern| (pattern.bits().height(), pattern.bits().width()));
        let size = sizes.clone().fold((0, 0), |most, size| (size.0.max(most.0), size.1.max(most.1)));
        let bits = part.channels().saturating_mul(size.0).saturating_mul(size.1);
        require(bits <= u16::MAX.into(), "the number of bits in a window", "at most 65,535")?;
        let total: f64 = part.patterns().iter().map(|pattern| pattern.weight()).sum();
        let mut components = Vec::new();
        for (pattern, own) in part.patterns().iter().zip(sizes) {
            let padded = Window::new((0, 0), own).resized(size).crop(pattern.bits())?;
            components.push(((pattern.weight() / total).ln(), Template::hamming(&padded)?));
        }
        Ok(Self { components, shape: (part.channels(), size.0, size.1), noise })
    }

    /// `ln p(x)`, by row and column.
    ///
    /// # Errors
    ///
    /// If the image has other channels than the part.
    pub fn log_probabilities(&self, image: &BitImage) -> Result<Array2<f64>, Error> {
        self.mix(&self.components, image)
    }

    /// `ln p(x)` less that of the same window as noise on an empty ground. Stray bits lower both alike, so this tells a
    /// sparse part from its ground where `p(x)` alone cannot.
    ///
    /// # Errors
    ///
    /// If the image has other channels than the part.
    pub fn log_ratios(&self, image: &BitImage) -> Result<Array2<f64>, Error> {
        let empty = Template::hamming(&BitImage::zeros(self.shape)?)?;
        Ok(self.log_probabilities(image)? - self.mix(&[(0.0, empty)], image)?)
    }

    /// One channel of the image's size, ON where `ln p(x)` is at least `threshold`.
    ///
    /// # Errors
    ///
    /// If the image has other channels than the part, or the threshold is not a number.
    pub fn detect(&self, image: &BitImage, threshold: f64) -> Result<BitImage, Error> {
        require(!threshold.is_nan(), "the threshold", "a number")?;
        let logs = self.log_probabilities(image)?;
        Ok(BitImage::from_fn((1, image.height(), image.width()), |_, row, column| logs[(row, column)] >= threshold)?)
    }

    fn mix(&self, components: &[(f64, Template)], image: &BitImage) -> Result<Array2<f64>, Error> {
        let (channels, height, width) = self.shape;
        let corner = (-((height / 2) as isize), -((width / 2) as isize));
        let padded = Window::new(corner, (image.height() + height - 1, image.width() + width - 1)).crop(image)?;
        let unchanged = (channels * height * width) as f64 * (-self.noise).ln_1p();
        let flip = self.noise.ln() - (-self.noise).ln_1p();
        let mut logs = Array2::from_elem((image.height(), image.width()), f64::NEG_INFINITY);
        let mut distances = vec![0; logs.len()];
        for (share, template) in components {
            template.count_into(&padded, &mut distances)?;
            for (log, &distance) in logs.iter_mut().zip(&distances) {
                // A product of so many chances would underflow, so the sum stays in logarithms.
                let own = share + unchanged + flip * f64::from(distance);
                *log = log.max(own) + (-(*log - own).abs()).exp().ln_1p();
            }
        }
        Ok(logs)
    }
}

//! Moving bits about. Every place is (row, column), and applies to all channels.

use crate::error::{at_most, same};
use crate::words::{copy_bits, transpose};
use crate::{BitImage, Error};

impl BitImage {
    /// The `size` = (rows, columns) from `corner` = (row, column), which must lie inside the image.
    pub fn cropped(&self, corner: (usize, usize), size: (usize, usize)) -> Result<Self, Error> {
        at_most("the bottom of a crop", self.height(), corner.0.saturating_add(size.0))?;
        at_most("the right side of a crop", self.width(), corner.1.saturating_add(size.1))?;
        let mut part = Self::zeros((self.channels, size.0, size.1))?;
        part.overwrite(self, (-(corner.0 as isize), -(corner.1 as isize)));
        Ok(part)
    }

    /// Overwrites bits with those of `other`, whose top-left corner goes to `corner` = (row, column). What falls
    /// outside is dropped.
    pub fn paste(&mut self, other: &Self, corner: (isize, isize)) -> Result<(), Error> {
        same("the number of channels", self.channels, other.channels)?;
        self.overwrite(other, corner);
        Ok(())
    }

    /// The image moved down and right within its frame, with OFF bits moving in.
    #[must_use]
    pub fn shifted(&self, down: isize, right: isize) -> Self {
        let mut moved = Self::blank(self.shape());
        moved.overwrite(self, (down, right));
        moved
    }

    /// The channels of equally large images, in the order given.
    pub fn stack<'a>(images: impl IntoIterator<Item = &'a Self>) -> Result<Self, Error> {
        let mut images = images.into_iter().peekable();
        let (_, height, width) = images.peek().ok_or(Error::EmptyImage)?.shape();
        let mut channels = 0;
        let mut words = Vec::new();
        for image in images {
            same("the height", height, image.height())?;
            same("the width", width, image.width())?;
            channels += image.channels;
            words.extend_from_slice(image.view().words());
        }
        Self::from_words((channels, height, width), words)
    }

    /// The image with left and right exchanged.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        let mut mirrored = Self::blank(self.shape());
        let mut reversed = Vec::new();
        for (line, target) in self.lines().zip(mirrored.lines_mut()) {
            reversed.clear();
            reversed.extend(line.iter().rev().map(|word| word.reverse_bits()));
            copy_bits(&reversed, 64 * line.len() - self.width(), target, 0, self.width());
        }
        mirrored
    }

    /// The image with top and bottom exchanged.
    #[must_use]
    pub fn flipped(&self) -> Self {
        let mut flipped = Self::blank(self.shape());
        let stride = self.view().stride();
        let lines = (0..self.channels).flat_map(|channel| self.channel(channel).words().chunks_exact(stride).rev());
        lines.zip(flipped.lines_mut()).for_each(|(line, target)| target.copy_from_slice(line));
        flipped
    }

    /// The image turned clockwise by this many right angles.
    #[must_use]
    pub fn turned(&self, quarters: i32) -> Self {
        match quarters.rem_euclid(4) {
            0 => self.clone(),
            1 => self.flipped().transposed(),
            2 => self.flipped().mirrored(),
            _ => self.transposed().flipped(),
        }
    }

    fn transposed(&self) -> Self {
        let (channels, height, width) = self.shape();
        let mut turned = Self::blank((channels, width, height));
        let stride = height.div_ceil(64);
        for (channel, target) in turned.matrix.words_mut().chunks_exact_mut(width * stride).enumerate() {
            for down in 0..stride {
                let band = self.channel(channel).slice(64 * down..64 * (down + 1));
                for (across, target) in target.chunks_mut(64 * stride).enumerate() {
                    let mut block = [0; 64];
                    let words = band.words()[across..].iter().step_by(band.stride());
                    block.iter_mut().zip(words).for_each(|(slot, &word)| *slot = word);
                    transpose(&mut block);
                    target[down..].iter_mut().step_by(stride).zip(block).for_each(|(slot, word)| *slot = word);
                }
            }
        }
        turned
    }

    fn overwrite(&mut self, other: &Self, (top, left): (isize, isize)) {
        let height = self.height();
        let stride = self.view().stride();
        let (from_row, to_row, rows) = overlap(top, other.height(), height);
        let (from, to, length) = overlap(left, other.width(), self.width());
        for (channel, target) in self.matrix.words_mut().chunks_exact_mut(height * stride).enumerate() {
            let lines = other.channel(channel).words().chunks_exact(other.view().stride()).skip(from_row).take(rows);
            for (line, target) in lines.zip(target.chunks_exact_mut(stride).skip(to_row)) {
                copy_bits(line, from, target, to, length);
            }
        }
    }
}

/// Where a source that is laid at `offset` meets a target: the start in each, and the length.
fn overlap(offset: isize, source: usize, target: usize) -> (usize, usize, usize) {
    let (from, to) = (offset.min(0).unsigned_abs().min(source), offset.max(0).unsigned_abs().min(target));
    (from, to, (source - from).min(target - to))
}

//! Which planes of a TIFF are the channels of one page, as ImageJ's hyperstacks and OME's XML say.

use std::ops::Range;

use super::notes::TiffNotes;

/// A plane is a directory of the file. Planes and pages count from 1.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stack {
    pub(crate) planes: usize,
    pub(crate) channels: usize,
    pub(crate) slices: usize,
    /// From the plane of one channel to that of the next.
    stride: usize,
}

impl Stack {
    pub(crate) fn plain(planes: usize) -> Self {
        Self { planes, channels: 1, slices: 1, stride: 1 }
    }

    /// The stack that a description declares, if it has channels or slices. The file may hold another.
    pub(super) fn declared(notes: &TiffNotes) -> Option<Self> {
        /// ImageJ mixes no more. Scripts that name no axes save a plain series as so many channels.
        const MOST_CHANNELS: usize = 8;
        let stack = Self::of_imagej(notes).or_else(|| Self::of_ome(notes))?;
        (stack.channels <= MOST_CHANNELS || stack.channels < stack.planes).then_some(stack)
    }

    fn of_imagej(notes: &TiffNotes) -> Option<Self> {
        let planes = count(notes.of_imagej("images"))?;
        let [channels, slices] = ["channels", "slices"].map(|key| count(notes.of_imagej(key)).unwrap_or(1));
        planes.is_multiple_of(channels).then_some(Self { planes, channels, slices, stride: 1 })
    }

    fn of_ome(notes: &TiffNotes) -> Option<Self> {
        let [samples, slices, frames] = ["SizeC", "SizeZ", "SizeT"].map(|name| count(notes.of_ome(name)));
        // The colours of an RGB plane count as channels too.
        let channels = (samples? / count(notes.of_ome("SamplesPerPixel")).unwrap_or(1)).max(1);
        let fields = notes.description.matches("DimensionOrder=").count();
        let planes = [slices?, frames?, fields].into_iter().try_fold(channels, usize::checked_mul)?;
        let stride = match notes.of_ome("DimensionOrder")? {
            "XYCZT" | "XYCTZ" => 1,
            "XYZCT" => slices?,
            "XYTCZ" => frames?,
            _ => slices? * frames?,
        };
        Some(Self { planes, channels, slices: slices?, stride })
    }

    pub(crate) fn pages(self) -> usize {
        self.planes / self.channels
    }

    /// The plane of a page's first channel.
    pub(crate) fn first_plane(self, page: usize) -> usize {
        let before = page.saturating_sub(1);
        before / self.stride * self.stride * self.channels + before % self.stride + 1
    }

    pub(super) fn planes_of(self, page: usize) -> std::iter::StepBy<Range<usize>> {
        let first = self.first_plane(page);
        (first..first + self.channels * self.stride).step_by(self.stride)
    }
}

fn count(text: Option<&str>) -> Option<usize> {
    text?.trim().parse().ok().filter(|&count| count > 0)
}

//! What a directory says of its samples: how they are stored, and what they mean (TIFF 6.0).

use tiff::ColorType;
use tiff::tags::{ByteOrder, Tag};

use super::patched::Reader;
use crate::Cause;

pub(super) const UNCOMPRESSED: u16 = 1;
pub(super) const JPEG: u16 = 7;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Unsigned,
    Signed,
    Float,
}

/// What a pixel's first samples are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Model {
    Grey,
    Rgb,
    Cmyk,
    YCbCr,
}

/// A chunk is a strip or a tile, and a band is one sample of every pixel.
pub(super) struct Layout {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) bits: usize,
    pub(super) bands: usize,
    pub(super) format: Format,
    pub(super) model: Model,
    /// The bands that are shown: a model's colours, or the channels of grey.
    pub(super) colours: usize,
    /// Whether the band after those is opacity.
    pub(super) has_alpha: bool,
    pub(super) is_premultiplied: bool,
    /// GDAL's mark for a sample that was not measured.
    pub(super) no_data: Option<f64>,
    /// Whether each band has chunks of its own.
    pub(super) is_planar: bool,
    pub(super) is_big_endian: bool,
    /// Fax software fills each byte from its lowest bit.
    pub(super) is_lowest_bit_first: bool,
    pub(super) compression: u16,
    pub(super) is_fax_two_dimensional: bool,
    pub(super) predictor: u16,
    pub(super) chunk_width: usize,
    pub(super) chunk_height: usize,
    /// The offset and length of each.
    pub(super) chunks: Vec<(u64, u64)>,
}

impl Layout {
    pub(super) fn read(reader: &mut Reader) -> Result<Self, Cause> {
        const PREMULTIPLIED: u64 = 1;
        const ALPHAS: [u64; 2] = [PREMULTIPLIED, 2];
        const T4_OPTIONS: u16 = 292;
        let (width, height) = reader.dimensions().map_err(cause)?;
        let (chunk_width, chunk_height) = reader.chunk_dimensions();
        let kind = reader.colortype().map_err(cause)?;
        let is_big_endian = reader.byte_order() == ByteOrder::BigEndian;
        let no_data = reader.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse().ok());
        let mut list = |tag| reader.find_tag_unsigned_vec::<u64>(tag).ok().flatten().unwrap_or_default();
        let offsets = [list(Tag::StripOffsets), list(Tag::TileOffsets)].concat();
        let lengths = [list(Tag::StripByteCounts), list(Tag::TileByteCounts)].concat();
        let extras = list(Tag::ExtraSamples);
        let has_full_chroma = list(Tag::ChromaSubsampling) == [1, 1];
        let mut number = |tag, default: u16| list(tag).first().map_or(default, |&number| number as u16);
        let bits = usize::from(kind.bit_depth());
        let bands = usize::from(number(Tag::SamplesPerPixel, 1));
        let compression = number(Tag::Compression, UNCOMPRESSED);
        let rare = || {
            let pixel = format!("{bands} × {bits} bits a pixel");
            Cause::BadImage(format!("a TIFF of a rare kind, with {pixel}; save it as grey or RGB of 8 or 16 bits"))
        };
        let format = match (number(Tag::SampleFormat, 1), bits) {
            (1, 1..=32 | 64) => Format::Unsigned,
            (2, 8 | 16 | 32 | 64) => Format::Signed,
            (3, 16 | 32 | 64) => Format::Float,
            _ => return Err(rare()),
        };
        // Any other extra sample of grey is data.
        let alphas = extras.iter().rev().take_while(|extra| ALPHAS.contains(extra)).count();
        let is_unsigned = format == Format::Unsigned;
        let (model, colours) = match kind {
            ColorType::Gray(_) | ColorType::Multiband { .. } => (Model::Grey, bands.saturating_sub(alphas).max(1)),
            ColorType::RGB(_) | ColorType::RGBA(_) => (Model::Rgb, 3),
            ColorType::CMYK(8 | 16) | ColorType::CMYKA(8 | 16) if is_unsigned => (Model::Cmyk, 4),
            ColorType::YCbCr(8) if is_unsigned && (has_full_chroma || compression == JPEG) => (Model::YCbCr, 3),
            _ => return Err(rare()),
        };
        let has_alpha = matches!(kind, ColorType::RGBA(_) | ColorType::CMYKA(_))
            || model == Model::Grey && colours == 1 && bands > 1;
        Ok(Self {
            width: width as usize,
            height: height as usize,
            bits,
            bands,
            format,
            model,
            colours,
            has_alpha,
            is_premultiplied: has_alpha && extras.first() == Some(&PREMULTIPLIED),
            no_data,
            is_planar: number(Tag::PlanarConfiguration, 1) == 2,
            is_big_endian,
            is_lowest_bit_first: number(Tag::FillOrder, 1) == 2,
            compression,
            is_fax_two_dimensional: number(Tag::from_u16_exhaustive(T4_OPTIONS), 0) & 1 == 1,
            predictor: number(Tag::Predictor, 1),
            chunk_width: chunk_width as usize,
            chunk_height: chunk_height as usize,
            chunks: offsets.into_iter().zip(lengths).collect(),
        })
    }

    pub(super) fn pixels(&self) -> usize {
        self.width * self.height
    }

    /// Of a sample once it is unpacked.
    pub(super) fn sample_bytes(&self) -> usize {
        self.bits.div_ceil(8).next_power_of_two()
    }

    pub(super) fn bands_in_chunk(&self) -> usize {
        if self.is_planar { 1 } else { self.bands }
    }

    /// Each row of a chunk starts at a whole byte.
    pub(super) fn row_bytes(&self) -> usize {
        (self.chunk_width * self.bands_in_chunk() * self.bits).div_ceil(8)
    }

    /// Whether every sample fits a byte as it is shown.
    pub(super) fn is_shallow(&self) -> bool {
        self.format == Format::Unsigned && self.bits <= 8
    }
}

pub(super) fn cause(error: tiff::TiffError) -> Cause {
    match error {
        tiff::TiffError::IoError(error) => error.into(),
        other => Cause::BadImage(other.to_string()),
    }
}

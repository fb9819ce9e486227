//! The types of number that arrays store.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Element {
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F16,
    F32,
    F64,
}

impl Element {
    pub(super) fn bytes(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    /// Replaces `values` by the numbers in `bytes`.
    pub(super) fn decode(self, bytes: &[u8], is_big_endian: bool, values: &mut Vec<f64>) {
        let mut decoder = Decoder { bytes, is_big_endian, values };
        match self {
            Self::U8 => decoder.run(|bytes| u8::from_le_bytes(bytes).into()),
            Self::U16 => decoder.run(|bytes| u16::from_le_bytes(bytes).into()),
            Self::U32 => decoder.run(|bytes| u32::from_le_bytes(bytes).into()),
            Self::U64 => decoder.run(|bytes| u64::from_le_bytes(bytes) as f64),
            Self::I8 => decoder.run(|bytes| i8::from_le_bytes(bytes).into()),
            Self::I16 => decoder.run(|bytes| i16::from_le_bytes(bytes).into()),
            Self::I32 => decoder.run(|bytes| i32::from_le_bytes(bytes).into()),
            Self::I64 => decoder.run(|bytes| i64::from_le_bytes(bytes) as f64),
            Self::F16 => decoder.run(|bytes| half_precision(u16::from_le_bytes(bytes))),
            Self::F32 => decoder.run(|bytes| f32::from_le_bytes(bytes).into()),
            Self::F64 => decoder.run(f64::from_le_bytes),
        }
    }
}

struct Decoder<'a> {
    bytes: &'a [u8],
    is_big_endian: bool,
    values: &'a mut Vec<f64>,
}

impl Decoder<'_> {
    fn run<const BYTES: usize>(&mut self, from_little_endian: impl Fn([u8; BYTES]) -> f64) {
        let elements = self.bytes.as_chunks::<BYTES>().0.iter().copied();
        self.values.clear();
        self.values.extend(elements.map(|mut element| {
            if self.is_big_endian {
                element.reverse();
            }
            from_little_endian(element)
        }));
    }
}

/// IEEE 754 binary16: a sign, five bits of exponent and ten of fraction.
fn half_precision(bits: u16) -> f64 {
    let exponent = bits >> 10 & 0x1f;
    let fraction = f64::from(bits & 0x3ff);
    let size = match exponent {
        0 => fraction / f64::from(1 << 24),
        0x1f if fraction == 0.0 => f64::INFINITY,
        0x1f => f64::NAN,
        _ => (1024.0 + fraction) * f64::from(1 << exponent) / f64::from(1 << 25),
    };
    if bits >> 15 == 1 { -size } else { size }
}

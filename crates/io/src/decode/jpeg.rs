//! Tells a JPEG that is cut short, whose decoder would fill the rest with grey and say nothing.

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

const START_OF_SCAN: u8 = 0xda;
const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];

/// Whether no end marker follows the first scan.
pub(super) fn lacks_end(bytes: &[u8]) -> bool {
    let mut at = 2;
    loop {
        match bytes.get(at..at + 4) {
            None => return true,
            Some([0xff, START_OF_SCAN, ..]) => return !bytes[at..].windows(2).rev().any(|pair| pair == END_OF_IMAGE),
            Some([0xff, 0xff, ..]) => at += 1,
            Some(&[0xff, _, high, low]) => at += 2 + usize::from(u16::from_be_bytes([high, low])),
            Some(_) => return false,
        }
    }
}

/// The file with its end marker, if that is all that it lacks. It must have passed the limit on pixels.
pub(super) fn ended(bytes: &[u8]) -> Option<Vec<u8>> {
    /// A broken download may be filled up with zeros, which pass for data.
    const FILLING: [u8; 32] = [0; 32];
    /// Any bytes without a marker will do.
    const NOISE: &[u8] = &[0x5a; 64];
    let decode = |bytes: &[u8], is_strict: bool| {
        let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
        JpegDecoder::new_with_options(ZCursor::new(bytes), options.set_strict_mode(is_strict)).decode().ok()
    };
    if bytes.ends_with(&FILLING) || coefficients_to_come(bytes)? > 0 {
        return None;
    }
    let data = bytes.strip_suffix(&END_OF_IMAGE[..1]).unwrap_or(bytes);
    let ended = [data, &END_OF_IMAGE].concat();
    // Even the strict decoder lets a progressive scan end early. One that is whole does not depend on what follows it.
    (decode(&ended, true)? == decode(&[data, NOISE, &END_OF_IMAGE].concat(), false)?).then_some(ended)
}

/// How many of a block's coefficients, over all channels, no scan brings to full precision (ITU-T T.81, B.2 and G.1).
fn coefficients_to_come(bytes: &[u8]) -> Option<usize> {
    const PROGRESSIVE_FRAME: u8 = 0xc2;
    const COEFFICIENTS: usize = 64;
    let mut missing = 0;
    let mut rest = bytes;
    loop {
        rest = match *rest {
            // Stuffing, restarts and the start of the image have no length.
            [0xff, marker @ (0xc0..=0xcf | 0xda..=0xfe), high, low, ..] => {
                let (segment, after) = rest.split_at_checked(2 + usize::from(u16::from_be_bytes([high, low])))?;
                match (marker, segment.get(4..)?) {
                    (PROGRESSIVE_FRAME, frame) => missing = COEFFICIENTS * usize::from(*frame.get(5)?),
                    (START_OF_SCAN, &[channels, .., first, last, precision]) if precision & 0xf == 0 => {
                        missing = missing.saturating_sub(usize::from(channels) * (first..=last).len());
                    }
                    _ => {}
                }
                after
            }
            [_, ..] => &rest[1..],
            [] => return Some(missing),
        };
    }
}

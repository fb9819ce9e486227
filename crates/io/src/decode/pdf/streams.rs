//! Limits how far streams inflate. `hayro` holds each whole, so those that could be too long are first inflated on trial.

use std::borrow::Cow;
use std::io::{Read, Write};

use flate2::bufread::DeflateDecoder;
use hayro::hayro_syntax::object::dict::keys::{CONTENTS, IMAGE, SUBTYPE};
use hayro::hayro_syntax::object::{Array, Name, Object, Stream};
use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::{Filter, Pdf};
use weezl::BitOrder;

/// Of a page's contents, and of any other stream but a picture. Ten million lines take about half of it.
pub(super) const MOST_BYTES: u64 = 512 << 20;

/// Whether the tables of objects fit. They are inflated while the file is opened, so they are found by their bytes.
pub(super) fn tables_fit(file: &[u8]) -> bool {
    const KEYWORD: &[u8] = b"stream";
    let mut is_table = false;
    for at in 0..file.len() {
        match file[at] {
            b'/' => is_table |= file[at..].starts_with(b"/ObjStm") || file[at..].starts_with(b"/XRef"),
            b's' if is_table && file[at..].starts_with(KEYWORD) => {
                is_table = false;
                let coded = file[at + KEYWORD.len()..].trim_ascii_start();
                if !fits(coded, &[Filter::FlateDecode], MOST_BYTES) {
                    return false;
                }
            }
            _ => {}
        }
    }
    true
}

/// Whether each form, font, pattern and the like fits. Pictures have the limit on pixels.
pub(super) fn objects_fit(pdf: &Pdf) -> bool {
    let is_picture = |stream: &Stream| stream.dict().get::<Name>(SUBTYPE).as_deref() == Some(IMAGE);
    let mut streams = pdf.objects().into_iter().filter_map(Object::into_stream);
    streams.all(|stream| is_picture(&stream) || stream_fits(&stream, MOST_BYTES))
}

pub(super) fn stream_fits(stream: &Stream, most: u64) -> bool {
    fits(&stream.raw_data(), &stream.filters(), most)
}

/// The length of a page's contents, which may list a stream many times; nothing if that is over the limit.
pub(super) fn contents_length(page: &Page) -> Option<u64> {
    let list = page.raw().get::<Array>(CONTENTS);
    let listed = list.iter().flat_map(Array::filter_iter::<Stream>);
    let mut streams = page.raw().get::<Stream>(CONTENTS).into_iter().chain(listed);
    streams.try_fold(0, |sum, stream| Some(sum + length(&stream.raw_data(), &stream.filters(), MOST_BYTES - sum)?))
}

fn fits(coded: &[u8], filters: &[Filter], most: u64) -> bool {
    let longest = filters.iter().fold(coded.len() as u64, |length, &filter| length.saturating_mul(growth(filter)));
    longest <= most || length(coded, filters, most).is_some()
}

/// The most that a filter of bytes can make of one.
fn growth(filter: Filter) -> u64 {
    match filter {
        Filter::FlateDecode => 1032,
        Filter::LzwDecode => 2731,
        Filter::RunLengthDecode => 64,
        Filter::Ascii85Decode => 4,
        _ => 1,
    }
}

/// Nothing if it is over `most`. A picture's own coding is not undone.
fn length(coded: &[u8], filters: &[Filter], most: u64) -> Option<u64> {
    let mut bytes = Cow::Borrowed(coded);
    let mut length = coded.len() as u64;
    for (index, &filter) in filters.iter().enumerate() {
        let mut output = Output { kept: (index + 1 < filters.len()).then(Vec::new), length: 0, most };
        // A fault ends the stream, as it does for the renderer.
        match filter {
            Filter::FlateDecode => _ = std::io::copy(&mut inflated(&bytes), &mut output),
            Filter::LzwDecode => {
                let mut decoder = weezl::decode::Decoder::with_tiff_size_switch(BitOrder::Msb, 8);
                _ = decoder.into_stream(&mut output).decode_all(&bytes[..]);
            }
            Filter::RunLengthDecode => _ = repeat_runs(&bytes, &mut output),
            Filter::Ascii85Decode => _ = output.write_all(&from_base_85(&bytes)),
            Filter::AsciiHexDecode => _ = output.write_all(&from_hexadecimal(&bytes)),
            Filter::Crypt => continue,
            _ => break,
        }
        length = Some(output.length).filter(|&length| length <= most)?;
        bytes = output.kept.unwrap_or_default().into();
    }
    (length <= most).then_some(length)
}

/// Counts what is written to it, up to just past the limit.
struct Output {
    kept: Option<Vec<u8>>,
    length: u64,
    most: u64,
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.length += bytes.len() as u64;
        if self.length > self.most {
            return Err(std::io::ErrorKind::FileTooLarge.into());
        }
        self.kept.iter_mut().for_each(|kept| kept.extend_from_slice(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// The renderer does without zlib's header and checksum.
fn inflated(coded: &[u8]) -> impl Read {
    DeflateDecoder::new(match coded {
        [method, flags, body @ ..] if method & 15 == 8 && u16::from_be_bytes([*method, *flags]) % 31 == 0 => body,
        _ => coded,
    })
}

fn repeat_runs(mut coded: &[u8], output: &mut Output) -> Option<()> {
    loop {
        let (&header, rest) = coded.split_first()?;
        let (length, repeats) = match usize::from(header) {
            header @ ..128 => (header + 1, 1),
            128 => return Some(()),
            header => (1, 257 - header),
        };
        let run;
        (run, coded) = rest.split_at_checked(length)?;
        output.write_all(&run.repeat(repeats)).ok()?;
    }
}

fn from_base_85(coded: &[u8]) -> Vec<u8> {
    let mut digits = Vec::new();
    for &character in coded.iter().take_while(|&&character| character != b'~') {
        match character {
            b'z' => digits.extend([0; 5]),
            b'!'..=b'u' => digits.push(u32::from(character - b'!')),
            _ => {}
        }
    }
    let number = |group: &[u32]| group.iter().fold(0u32, |sum, &digit| sum.wrapping_mul(85).wrapping_add(digit));
    digits.chunks_exact(5).flat_map(|group| number(group).to_be_bytes()).collect()
}

fn from_hexadecimal(coded: &[u8]) -> Vec<u8> {
    let digits: Vec<_> = coded.iter().filter_map(|&character| char::from(character).to_digit(16)).collect();
    digits.chunks_exact(2).map(|pair| (16 * pair[0] + pair[1]) as u8).collect()
}

#[cfg(test)]
mod tests {
    use flate2::Compression;
    use flate2::read::ZlibEncoder;

    use super::*;

    fn deflated(bytes: &[u8]) -> Vec<u8> {
        let mut coded = Vec::new();
        ZlibEncoder::new(bytes, Compression::fast()).read_to_end(&mut coded).unwrap();
        coded
    }

    #[test]
    fn every_chain_of_filters_is_measured() {
        use Filter::*;
        let plain = [7; 5120];
        let lzw = weezl::encode::Encoder::with_tiff_size_switch(BitOrder::Msb, 8).encode(&plain).unwrap();
        let hexadecimal: String = deflated(&plain).iter().map(|byte| format!("{byte:02x} ")).collect();
        for (coded, filters) in [
            (deflated(&plain)[2..].to_vec(), &[FlateDecode][..]),
            (deflated(&deflated(&plain)), &[Crypt, FlateDecode, FlateDecode, DctDecode]),
            (lzw, &[LzwDecode]),
            (hexadecimal.into_bytes(), &[AsciiHexDecode, FlateDecode]),
            // Each group is twice 129 and 7.
            ("JHp`2\n".repeat(20).into_bytes(), &[Ascii85Decode, RunLengthDecode]),
        ] {
            assert_eq!([5119, 5120].map(|most| fits(&coded, filters, most)), [false, true], "{filters:?}");
        }
    }
}

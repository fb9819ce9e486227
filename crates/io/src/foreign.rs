//! Images and videos of kinds that are not read, and the way to convert each.

use std::path::Path;

use crate::Cause;
use crate::paths::has_extension;

/// The extensions, what such a file is, and what to do with it.
const KINDS: [(&[&str], &str, &str); 6] = [
    (
        &["dds", "djvu", "exr", "hdr", "j2k", "jp2", "jpf", "jpx", "jxl", "jxr", "pcx", "psd", "qoi", "tga", "xcf"],
        "an image format",
        "`magick FILE NAME.png`, from ImageMagick",
    ),
    (
        &[
            "czi", "dcm", "dicom", "dm3", "dm4", "dv", "fits", "ims", "lif", "lsm", "mrc", "mrxs", "nd2", "ndpi",
            "nii", "nrrd", "oib", "oif", "oir", "scn", "stk", "svs", "vsi", "zvi",
        ],
        "an instrument's format",
        "`bfconvert FILE NAME.tif`, from Bio-Formats, or save it as TIFF in Fiji",
    ),
    (
        &["arw", "cr2", "cr3", "dng", "nef", "orf", "pef", "raf", "rw2", "srw"],
        "a camera's raw format",
        "`darktable-cli FILE NAME.jpg`, from darktable",
    ),
    (
        &["3gp", "avi", "flv", "m4v", "mkv", "mov", "mp4", "mpeg", "mpg", "mts", "ogv", "webm", "wmv"],
        "a video format",
        "`ffmpeg -i FILE frame%05d.png`, from FFmpeg",
    ),
    (&["emf", "eps", "svg", "wmf"], "a drawing format", "`inkscape FILE -o NAME.pdf`, from Inkscape"),
    (&["dwg", "dxf"], "a CAD format", "your CAD program, by plotting it to PDF"),
];

/// Why a file of this name is not read, if it is one of these.
pub(crate) fn refusal(path: &Path) -> Option<Cause> {
    let &(_, kind, way) = KINDS.iter().find(|(extensions, ..)| has_extension(path, extensions))?;
    Some(Cause::Foreign { kind, way })
}

//! Three test images of Fastest_Image_Pattern_Matching, each with the crop to find in it.

use anyhow::{Result, ensure};
use aog::io::{read_image, write_compact_image};

use super::files::{copy, holds};
use super::set::{Set, Source, Target};

pub(super) const SET: Set = Set { name: "bench", is_in: |folder| holds(folder, &["Src3.bmp", "Dst3.bmp"]), convert };

/// Each folder, its scene, its crop, and the crop's width and height.
const PAIRS: [(&str, &str, &str, [usize; 2]); 3] = [
    ("clips", "Src8.bmp", "Dst8.bmp", [200, 200]),
    ("fixtures", "Src6.jpg", "Dst6.bmp", [848, 446]),
    ("pads", "Src3.bmp", "Dst3.bmp", [140, 102]),
];

fn convert(source: &Source, target: &mut Target) -> Result<()> {
    for (folder, scene, crop, [width, height]) in PAIRS {
        let file = source.top.join(crop);
        let crop = read_image(&file)?.without_colour();
        // The files have only numbers, and the true counts hold for these pictures alone.
        ensure!(
            [crop.width(), crop.height()] == [width, height],
            "{} is not the crop of the {folder}, which is {width} × {height}",
            file.display()
        );
        write_compact_image(target.file(folder, "template.png")?, &crop)?;
        let file = source.top.join(scene);
        if scene.ends_with(".jpg") {
            copy(&file, &target.file(folder, "scene.jpg")?)?;
        } else {
            write_compact_image(target.file(folder, "scene.png")?, &read_image(file)?.without_colour())?;
        }
        target.count(folder);
    }
    Ok(())
}

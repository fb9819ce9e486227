//! The commands in the docs work, and the reference says what `--help` says.

use std::fs;

use aog::io::{write_image, write_labelme};
use aog::synthetic::{self, Animal, DrawingSettings, Symbol};
use aog::{Detection, Part};

use crate::fixture::{Place, Printed, checked_in, column, is_blessing};

const REFERENCE: &str = "docs/reference.md";
const COMMON: &str = "\nOptions of every command:\n";

fn read(page: &str) -> String {
    fs::read_to_string(checked_in(page)).unwrap().replace("\r\n", "\n")
}

/// The arguments of each call of `program` in the `sh` blocks of some text, less comments and redirections.
fn calls(text: &str, program: &str) -> Vec<String> {
    let lines = text.split("```sh\n").skip(1).flat_map(|block| block.split("```").next().unwrap().lines());
    let call = |line: &str| Some(line.strip_prefix(program)?.split(['#', '>']).next()?.trim().to_owned());
    lines.filter_map(call).collect()
}

fn pages() -> Vec<String> {
    let names =
        |folder| fs::read_dir(checked_in(folder)).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let docs = names("docs").map(|name| format!("docs/{name}")).filter(|page| page.ends_with(".md"));
    let crates = names("crates").map(|name| format!("crates/{name}/README.md"));
    docs.chain(crates).chain(["README.md".to_owned()]).filter(|page| checked_in(page).exists()).collect()
}

/// The arguments of each command on a page.
pub(crate) fn commands(page: &str) -> Vec<String> {
    calls(&read(page), "aog ")
}

/// The arguments of each command under a heading of the README.
pub(crate) fn readme_commands(heading: &str) -> Vec<String> {
    let readme = read("README.md");
    let commands = calls(readme.split("\n## ").find(|section| section.starts_with(heading)).unwrap(), "aog ");
    assert!(!commands.is_empty(), "{heading}");
    commands
}

/// Runs the commands of a tutorial, and gives what each printed. `labelme` does the work of each round in that program.
pub(crate) fn follow_page(place: &Place, page: &str, mut labelme: impl FnMut(usize)) -> Vec<Printed> {
    let mut rounds = 0..;
    let mut printed = Vec::new();
    for command in calls(&read(page), "") {
        match command.strip_prefix("aog ") {
            Some(arguments) => printed.push(place.run(arguments, 0)),
            None if command.starts_with("labelme ") && command.ends_with(" --output out/labelme") => {
                labelme(rounds.next().unwrap())
            }
            None => panic!("{command}"),
        }
    }
    printed
}

/// Runs the commands under some headings of the README, in order.
fn follow(place: &Place, headings: &[&str]) {
    headings.iter().flat_map(|heading| readme_commands(heading)).for_each(|command| _ = place.run(&command, 0));
}

fn photo(place: &Place, name: &str, example: &aog::Example) {
    write_image(place.new_file(name), &example.image).unwrap();
}

#[test]
fn the_tutorial_can_be_followed() {
    let place = Place::new();
    // Both folders count from 0, so that their names clash.
    for (folder, seeds) in [("photos", 0..2), ("new-photos", 100..103)] {
        for seed in seeds {
            let example = synthetic::example(seed, &[Animal::Deer]);
            let name = format!("{}.png", seed % 100);
            photo(&place, &format!("{folder}/{name}"), &example);
            let mut outline = Detection::new("deer", Part::new("deer", example.objects[0].bounds, 1.0));
            outline.mask.clone_from(&example.objects[0].mask);
            if folder == "photos" {
                let size = (example.image.width(), example.image.height());
                write_labelme(place.path(format!("photos/{seed}.json")), name, size, &[outline], None).unwrap();
            }
        }
    }
    (200..201).for_each(|seed| photo(&place, &format!("no-deer/{seed}.png"), &synthetic::example(seed, &[])));
    let printed = follow_page(&place, "docs/tutorial.md", |round| match round {
        0 => place.edit("out/labelme/0.json", |file| file["shapes"][0]["points"][0][1] = 3.into()),
        _ => place.confirm("out/labelme/1.json"),
    });
    let trainings: Vec<_> = printed.iter().filter(|it| it.out.starts_with("Learned")).collect();
    assert_eq!(trainings.len(), 3);
    for (round, training) in trainings.iter().enumerate().skip(1) {
        assert!(training.out.contains(&format!("from the masks of {} objects", 2 + round)), "{}", training.out);
        training.complains(&format!("Read {round} of 3 files"));
    }
    assert!(
        trainings[2].out.contains("in new-photos: 0.png, 1.png\n  in photos: 0.png, 1.png\n"),
        "{}",
        trainings[2].out
    );
    assert_eq!(place.cells("final/objects.csv", "reviewed"), ["true", "true", "false"]);
    assert_eq!(place.cells("final/objects.csv", "corrected"), ["true", "false", "false"]);
    assert!(place.path("out/report.html").is_file());
}

#[test]
fn symbols_can_be_counted_from_a_legend() {
    let place = Place::new();
    let mut settings = DrawingSettings::default();
    settings.size = (480, 320);
    settings.wires = 0;
    settings.symbols = vec![Symbol::Lamp, Symbol::Junction];
    let source = synthetic::drawing(1, &settings);
    for (label, names) in [("lamp", &["lamp"][..]), ("junction", &["junction/1", "junction/2"])] {
        for (object, name) in source.objects.iter().filter(|object| object.label == label).zip(names) {
            let aog::vision::Rect { x, y, width, height } = object.bounds;
            let pixel = |column, row| source.image.pixel(x as usize + column, y as usize + row);
            write_image(
                place.new_file(&format!("legend/{name}.png")),
                &aog::Image::from_fn(width as usize, height as usize, pixel),
            )
            .unwrap();
        }
    }
    settings.wires = 2;
    let sheets = [2, 3].map(|seed| synthetic::drawing(seed, &settings));
    sheets.iter().enumerate().for_each(|(name, sheet)| photo(&place, &format!("sheets/{name}.png"), sheet));
    let printed = follow_page(&place, "docs/symbols.md", |round| {
        let [false_finds, missed] = place.correct(&format!("out/labelme/{round}.json"), &sheets[round].objects);
        assert!(false_finds == 0 && missed <= round, "{round}: {false_finds} {missed}");
    });
    printed.last().unwrap().complains("Read 2 of 2 files");
    assert_eq!(place.text("final/counts.csv").lines().last(), Some("total,,16,8,8,"));
}

#[test]
fn the_readme_can_be_followed_with_masks_and_rows() {
    let place = Place::new();
    for (folder, seed) in [("horses", 0), ("more-horses", 1), ("new-photos", 2)] {
        place.labelled(folder, seed, &[Animal::Deer]);
    }
    for table in ["table.csv", "more.csv"] {
        place.write(table, read("tests/models/rows.csv").as_bytes());
    }
    follow(&place, &["Use it on your photos", "Cluster bits"]);
}

#[test]
fn the_readme_can_be_followed_with_keypoints_and_cross_validates_them() {
    let place = Place::new();
    place.people("people", 0..4);
    place.write("body.toml", read("crates/aog/examples/body.toml").as_bytes());
    photo(&place, "new-photos/a.png", &synthetic::person(100));
    // The library's tests try the slow learners.
    let cheaply = |command: String| {
        let learner = if command.starts_with("train") { "--learner closed-form" } else { "" };
        place.run(&format!("{} {learner} --json", command.replace("--folds 3", "--folds 2")), 0).json()
    };
    let summaries: Vec<_> = readme_commands("Learn from keypoints").into_iter().map(cheaply).collect();
    let measured = summaries.iter().map(|it| &it["cross_validation"]).find(|it| it.is_object()).unwrap();
    assert_eq!(column(&measured["folds"], "keypoint_objects"), serde_json::json!([2, 2]));
    assert!(measured["pck"].as_f64().unwrap() > 0.2 && measured["spread"]["pcp"].is_number(), "{measured}");
}

#[test]
fn the_readme_can_be_followed_with_symbols() {
    let place = Place::new();
    let mut settings = DrawingSettings::default();
    settings.size = (480, 320);
    settings.wires = 2;
    settings.symbols = vec![Symbol::Lamp];
    place.sheet("marked", 1, &settings);
    photo(&place, "sheets/a.png", &synthetic::drawing(2, &settings));
    follow(&place, &["Find symbols"]);
    for command in readme_commands("Correct, hand over") {
        place.run(&command, 0);
        place.confirm("out/labelme/a.json");
    }
    assert_eq!(place.cells("final/counts.csv", "reviewed"), ["true", ""]);
}

#[test]
fn the_readme_can_be_followed_with_scenes() {
    let place = Place::new();
    [("scenes", 0..2), ("more-scenes", 2..3)].into_iter().for_each(|(folder, seeds)| place.scenes(folder, seeds));
    photo(&place, "new-photos/a.png", &synthetic::countryside(100, 96));
    follow(&place, &["Give every pixel"]);
}

/// Without their data most fail, but with status 1 and not with the 2 of wrong usage.
#[test]
fn every_other_command_is_rightly_spelled() {
    let place = Place::new();
    let examples = read(REFERENCE).replace("Examples:\n", "```sh\n").replace("\n  aog ", "\naog ");
    let commands = pages().into_iter().map(|page| read(&page)).chain([examples]).flat_map(|text| calls(&text, "aog "));
    for command in commands.filter(|command| !command.starts_with("demo")) {
        let output = place.command(&command).output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn every_example_and_every_link_exists() {
    for page in pages() {
        let text = read(&page);
        for call in calls(&text, "cargo run --release -p aog") {
            let [package, "--example", name, ..] = call.split(' ').collect::<Vec<_>>()[..] else { continue };
            assert!(checked_in(&format!("crates/{}/examples/{name}.rs", &package[1..])).is_file(), "{page}: {call}");
        }
        for link in text.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|it| !it.contains(':')) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { checked_in(&page) } else { checked_in(&page).with_file_name(file) };
            assert!(file.exists(), "{page}: {link}");
            assert!(
                anchor.is_empty() || anchors(&fs::read_to_string(file).unwrap()).any(|it| it == anchor),
                "{page}: {link}"
            );
        }
    }
}

/// As GitHub makes them.
fn anchors(text: &str) -> impl Iterator<Item = String> {
    text.lines().filter(|line| line.starts_with('#')).map(|heading| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
    })
}

/// A command's help, and that of the commands under it. The options that all share are given for the first only.
fn help(place: &Place, command: &str) -> String {
    let mut text = place.run(&format!("{command} --help"), 0).out;
    let listed = text.split("Commands:\n").nth(1).unwrap_or_default().lines().take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help");
    let below: String = names.map(|name| help(place, &format!("{command} {name}"))).collect();
    if let Some(start) = text.find(COMMON).filter(|_| !command.is_empty()) {
        text.replace_range(start..text.find("\nExample").unwrap_or(text.len()), "");
    }
    let lines: Vec<_> = text.trim_end().lines().map(str::trim_end).collect();
    format!("\n## `aog{command}`\n\n```text\n{}\n```\n{below}", lines.join("\n"))
}

#[test]
fn the_reference_is_the_help() {
    let reference = read(REFERENCE);
    let expected = reference.split("\n## ").next().unwrap().to_owned() + &help(&Place::new(), "");
    if is_blessing() {
        return fs::write(checked_in(REFERENCE), expected).unwrap();
    }
    assert!(reference == expected, "{REFERENCE} is out of date; run `BLESS=1 cargo test -p aog-tests reference`");
}

use aog::Image;
use aog::io::write_image;
use aog::synthetic::Animal;

use crate::fixture::{DEER, FARM, Place};

#[test]
fn a_large_run_keeps_its_data_beside_the_page_and_a_small_one_removes_it() {
    let place = Place::with(&DEER, 0);
    write_image(place.new_file("in/0.png"), &Image::from_fn(1, 1, |_, _| [90; 3])).unwrap();
    (1..301).for_each(|number| place.write(&format!("in/{number}.png"), &place.bytes("in/0.png")));
    place.run("parse model.aog in -o out --report", 0);
    let whole = ["out/report.html", "out/report-files/301.js"].map(|file| place.text(file));
    assert!(!whole[0].contains(r#"id="body1""#) && whole[1].contains("data:image/"));
    assert!(aog::io::list_images(place.path("out")).iter().all(Result::is_err), "nothing passes for a photo");

    // As a killed run leaves it.
    place.write("out/report-files/301.js", b"aogRe");
    place.run("parse model.aog in -o out --report --resume", 0);
    assert!(["out/report.html", "out/report-files/301.js"].map(|file| place.text(file)) == whole);

    place.write("out/report-files/7.js", b"mine");
    place.run("parse model.aog in/0.png -o out --report --force", 1).complains("7.js is not from a report");
    std::fs::rename(place.path("out/report-files/7.js"), place.path("out/report-files/notes.js")).unwrap();
    place.run("parse model.aog in/0.png -o out --report --force", 0);
    assert_eq!(place.path("out/report-files").read_dir().unwrap().count(), 1);
    assert!(place.text("out/report.html").contains(r#"id="body1""#));
}

#[test]
fn the_mistakes_agree_with_the_figures_and_replace_nothing_else() {
    let place = Place::with(&FARM, 0);
    place.labelled("data/deer", 100, &[Animal::Deer]);
    place.labelled("data/swan", 102, &[Animal::Goose]);
    let scores = place.run("eval model.aog data --json --report", 0).json();
    let page = place.text(scores["report"].as_str().unwrap());
    let [precision, recall] = ["precision", "recall"].map(|key| scores[key].as_f64().unwrap());
    assert!(page.contains(&format!("1 confused · precision {precision:.3}, recall {recall:.3}")));
    assert!(page.contains("swan taken for goose") && !place.path("eval-report-files").exists());

    place.run("eval model.aog data --report", 1).complains("--force");
    place.run("eval model.aog data --report=model.aog --force", 1).complains("must end in .html");
    place.run("eval model.aog data --report=data/deer/masks/a.html --force", 1).complains("must not replace or join");
    place.run("eval model.aog data --report --force --max-pixels 9", 1);
    assert!(place.text("eval-report.html") == page);
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_builds_itself_in_a_browser() {
    let place = Place::with(&DEER, 1);
    write_image(place.new_file("data/images/<b>blank.png"), &Image::from_fn(40, 30, |_, _| [90; 3])).unwrap();
    place.run("parse model.aog data/images -o out --report", 0);
    let mut browser = std::process::Command::new("chromium");
    browser.args(["--headless", "--no-sandbox", "--enable-logging=stderr", "--virtual-time-budget=3000", "--dump-dom"]);
    let output = browser.arg(place.path("out/report.html")).output().unwrap();
    let [page, log] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    // Scripts write these, and leave no such markup in their own text.
    assert!(
        page.contains(">Total of 2<") && page.contains("&lt;b&gt;blank.png<") && !log.contains("Uncaught"),
        "{log}"
    );
}

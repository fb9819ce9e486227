use crate::fixture::{DEER, Place};

#[test]
fn wrong_usage_has_status_two() {
    let place = Place::new();
    for arguments in ["", "train", "parse model.aog -o out", "show model.aog -o graph.pdf", "demo --threads 0"] {
        assert_eq!(place.run(arguments, 2).out, "");
    }
    place.run("train object data -o model.aog --examples 0", 2).complains("--examples");
    for (flag, value) in [("size", "80"), ("size", "400:80"), ("rotate", "-5"), ("rotate", "all"), ("threshold", "nan")]
    {
        place.run(&format!("parse model.aog a.png -o out --{flag} {value}"), 2).complains(flag);
    }
}

#[test]
fn completions_name_the_commands_and_their_options() {
    let script = Place::new().run("completions bash", 0).out;
    assert!(["complete -F _aog", "discover", "--borrow"].iter().all(|word| script.contains(word)), "{script}");
}

#[test]
fn quiet_prints_nothing() {
    let printed = Place::with(&DEER, 1).run("parse model.aog data/images -o out --quiet", 0);
    assert_eq!(printed.out + &printed.err, "");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let place = Place::with(&DEER, 1);
    for arguments in ["--help", "show model.aog --json", "parse model.aog data/images -o out"] {
        let (_, closed) = std::io::pipe().unwrap();
        let status = place.command(arguments).stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap();
        assert!(status.success(), "{arguments}");
    }
}

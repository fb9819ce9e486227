//! The parts, written in the [codes of the sketches](super::sketches::SKETCHES). A dot is an empty cell.

/// A part, with the rows of each of its alternatives.
pub(crate) struct Design {
    pub(crate) name: &'static str,
    pub(super) alternatives: &'static [&'static [&'static str]],
}

/// The parts of the face, each with the row and column of its corner.
pub(crate) const FACE: [(Design, (usize, usize)); 8] = [
    (
        Design {
            name: "left ear",
            alternatives: &[&[".^..", r"/.\.", r"|..\", "|..a"], &[".an.", "/..)", "(./.", "u..."]],
        },
        (0, 0),
    ),
    (
        Design {
            name: "right ear",
            alternatives: &[&["..^.", r"./.\", "/..|", "b..|"], &[".nb.", r"(..\", r".\.)", "...u"]],
        },
        (0, 11),
    ),
    (Design { name: "left eye", alternatives: &[&[".n.", "(*)", ".u."], &["a-b", ".o>", "..."]] }, (5, 3)),
    (Design { name: "right eye", alternatives: &[&[".^.", "<*>", ".v."], &["...", "<o.", "c-d"]] }, (5, 9)),
    (Design { name: "nose", alternatives: &[&["-.-", r"\./", ".v."], &[".-.", "o.o", "c.d"]] }, (8, 6)),
    (Design { name: "mouth", alternatives: &[&[r"\.|./", ".u.u."], &["<---.", "..v.."]] }, (12, 5)),
    (
        Design {
            name: "left cheek",
            alternatives: &[&["./.", "(..", "|..", "|..", "|..", "(..", r".\.", r".\.", "..c"]],
        },
        (4, 0),
    ),
    (
        Design {
            name: "right cheek",
            alternatives: &[&[r".\.", "..)", "..|", "..|", "..|", "..)", "./.", "./.", "d.."]],
        },
        (4, 12),
    ),
];

/// Parts of other animals, which a learner that borrows must leave out.
pub(crate) const STRANGERS: [Design; 5] = [
    Design { name: "cat's ear", alternatives: &[&["..^.", "./|.", "/.|.", "--d."]] },
    Design { name: "snout", alternatives: &[&["anb", "*.*", "..."]] },
    Design { name: "beak", alternatives: &[&[r"\..", "->.", "/.."], &["../", ".<-", r"..\"]] },
    Design { name: "horn", alternatives: &[&["*..", ".).", ".).", ".).", "(.."]] },
    Design { name: "whiskers", alternatives: &[&[">...<", "-.*.-"]] },
];

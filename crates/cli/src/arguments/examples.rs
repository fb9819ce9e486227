//! What follows the options in each command's help.

pub(super) const AOG: &str = "\
Start with `aog demo`, which needs no data. Then:
  aog check DATA
  aog train object DATA -o horse.aog
  aog parse horse.aog PHOTOS -o out --report
Or, from boxes around three of each symbol on a drawing:
  aog train parts annotations.json -o symbols.aog
  aog parse symbols.aog SHEETS -o out --report
Or, from a dozen photos with no labels at all:
  aog discover PHOTOS -o object.aog
After `parse --labelme`, correct some files in LabelMe. Then:
  aog export out -o final
  aog train parts annotations.json out/labelme -o better.aog

Exit status: 0 done, 1 failed, 2 wrong usage, 3 done but some inputs were skipped.";

pub(super) const DEMO: &str = "\
Examples:
  aog demo
  aog demo -o trial --seed 3";

pub(super) const DISCOVER: &str = "\
Examples:
  aog discover horse-photos -o horse.aog
  aog discover mixed-photos --method grammar --background empty-photos -o mixed.aog";

pub(super) const PARSE: &str = "\
Examples:
  aog parse horse.aog photos -o out --report
  aog parse horse.aog photos -o out --size 80:400 --rotate 30
  aog parse symbols.aog sheets -o out --class valve --exclude 75%,80%,25%,20%
  aog parse symbols.aog sheets -o out --resume";

pub(super) const EXPORT: &str = "\
Examples:
  aog export out -o final
  aog export annotations.json -o converted --format yolo";

pub(super) const EVAL: &str = "\
Examples:
  aog eval horse.aog more-horses --report
  aog eval scene.aog more-scenes -o confusion.png";

pub(super) const SHOW: &str = "\
Examples:
  aog show horse.aog
  aog show horse.aog -o horse.svg
  aog show symbols.aog --class valve -o valve.png";

pub(super) const CHECK: &str = "\
Examples:
  aog check horses
  aog check annotations.json --class dog -o drawn";

pub(super) const CLUSTER: &str = "\
Examples:
  aog cluster table.csv -k auto -o clusters
  aog cluster digits.npy -k 100 --noise per-bit -o digits
  aog cluster more.csv --model clusters/model.aog -o more";

pub(super) const COMPLETIONS: &str = "\
Examples:
  aog completions bash > ~/.local/share/bash-completion/completions/aog
  aog completions zsh > ~/.zfunc/_aog
  aog completions fish > ~/.config/fish/completions/aog.fish";

pub(super) const TRAIN_OBJECT: &str = "\
Examples:
  aog train object horses --class horse -o horse.aog
  aog train object horses --features dinov2 -o horse.aog
  aog train object annotations.json --class dog --background empty-photos --folds 5 -o dog.aog";

pub(super) const TRAIN_PARTS: &str = "\
Examples:
  aog train parts annotations.json -o symbols.aog
  aog train parts annotations.json out/labelme -o better.aog
  aog train parts new-valve.png --add-to symbols.aog -o more.aog";

pub(super) const TRAIN_SCENE: &str = "\
Examples:
  aog train scene scenes -o scene.aog
  aog train scene scenes --balance 1 --folds 3 -o scene.aog";

pub(super) const BOUNDS_MODEL: &str = "\
Examples:
  aog bounds model symbols.aog --epsilon 0.05";

pub(super) const BOUNDS_CAPACITY: &str = "\
Examples:
  aog bounds capacity --depth 2 --and 5 --or 5 --terminals 4050 --locality 450";

pub(super) const BOUNDS_EM: &str = "\
Examples:
  aog bounds em -k 2 --noise 0.1 --separation 0.6 --bits 4050 --examples 1000";

pub(super) const BOUNDS_PART: &str = "\
Examples:
  aog bounds part --bits 9 --noise 0.1";

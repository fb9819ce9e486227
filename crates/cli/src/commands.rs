//! One module for each command.

pub(crate) mod bounds;
mod check;
mod cluster;
mod completions;
mod demo;
pub(crate) mod discover;
pub(crate) mod eval;
mod export;
pub(crate) mod parse;
mod show;
pub(crate) mod train;

use anyhow::Result;
use aog::Session;

use crate::arguments::{Command, Train};
use crate::console::Console;
use crate::summary::Summary;

pub(crate) fn run(command: &Command, seed: u64, session: &Session, console: &Console) -> Result<Summary> {
    match command {
        Command::Check(arguments) => check::run(arguments, session),
        Command::Cluster(arguments) => cluster::run(arguments, seed, session, console),
        Command::Completions(arguments) => completions::run(arguments),
        Command::Demo(arguments) => demo::run(arguments, seed, session),
        Command::Train(Train::Object(arguments)) => train::object(arguments, seed, session),
        Command::Train(Train::Parts(arguments)) => train::parts(arguments, seed, session),
        Command::Train(Train::Scene(arguments)) => train::scene(arguments, seed, session),
        Command::Discover(arguments) => discover::run(arguments, seed, session),
        Command::Parse(arguments) => parse::run(arguments, session),
        Command::Eval(arguments) => eval::run(arguments, session),
        Command::Export(arguments) => export::run(arguments, session),
        Command::Show(arguments) => show::run(arguments, session),
        Command::Bounds(question) => bounds::run(question, None),
    }
}

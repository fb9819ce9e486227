//! One module for each command.

mod bounds;
mod check;
mod cluster;
mod completions;
mod demo;
mod discover;
mod eval;
mod parse;
mod show;
mod train;

use anyhow::Result;

use crate::arguments::{Command, Train};
use crate::console::Summary;
use crate::session::Session;

pub(crate) fn run(command: &Command, session: &Session) -> Result<Summary> {
    match command {
        Command::Check(arguments) => check::run(arguments, session),
        Command::Cluster(arguments) => cluster::run(arguments, session),
        Command::Completions(arguments) => completions::run(arguments),
        Command::Demo(arguments) => demo::run(arguments, session),
        Command::Train(Train::Object(arguments)) => train::object::run(arguments, session),
        Command::Train(Train::Parts(arguments)) => train::parts::run(arguments, session),
        Command::Train(Train::Scene(arguments)) => train::scene::run(arguments, session),
        Command::Discover(arguments) => discover::run(arguments, session),
        Command::Parse(arguments) => parse::run(arguments, session),
        Command::Eval(arguments) => eval::run(arguments, session),
        Command::Show(arguments) => show::run(arguments, session),
        Command::Bounds(question) => bounds::run(question),
    }
}

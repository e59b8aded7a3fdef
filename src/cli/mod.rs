//! The command line: arguments, settings and signals.

mod admin;
mod check;
mod copy;
mod declarations;
mod diagnostic;
mod finder;
mod generate;
mod init;
mod serve;
mod settings;
mod solve;

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

/// A multiplayer Huarong Dao (Klotski) server, and an optimal solver.
///
/// With no command, it runs the server. Players connect with `nc HOST 7000`.
#[derive(Parser)]
#[command(name = "klotski", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Run the server (the default)
    Serve(serve::Arguments),
    /// Find a shortest solution
    Solve(solve::Arguments),
    /// Check layout files, and show each board with its optimum or its fault
    Check(check::Arguments),
    /// Write a config folder with the settings, the greeting and an example, overwriting nothing
    Init(init::Arguments),
    /// Print a layout file of new boards, with a given optimum or hardness
    Generate(generate::Arguments),
    /// Inspect and manage the running server
    Admin(admin::Arguments),
    /// Copy a data folder's database into PostgreSQL, for several servers to share
    CopyDatabase(copy::Arguments),
}

#[derive(Args)]
struct ConfigFolder {
    /// The folder with server.toml, motd.txt, layouts/ and packs/ [default: ./config]
    #[arg(long, value_name = "DIR", env = "KLOTSKI_CONFIG")]
    config: Option<PathBuf>,
}

impl ConfigFolder {
    /// Returns a warning if the folder that was named does not exist.
    fn absence(&self) -> Option<String> {
        let missing = self.config.as_ref().filter(|path| !path.exists())?;
        Some(format!(
            "there is no config folder {}; only the built-in levels and settings apply",
            missing.display()
        ))
    }

    fn path(&self) -> PathBuf {
        self.config.clone().unwrap_or_else(|| "config".into())
    }
}

/// Runs the `klotski` command with this process's arguments.
pub fn main() -> ExitCode {
    let cli = match command().try_get_matches().and_then(|given| Cli::from_arg_matches(&given)) {
        Ok(cli) => cli,
        // clap quotes an unexpected argument, which may be a URL with a password.
        Err(error) if error.use_stderr() && error.to_string().contains("://") => {
            eprint!("{}", settings::without_passwords(&error.to_string()));
            return ExitCode::from(2);
        }
        Err(error) => error.exit(),
    };
    let outcome = match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::Serve(arguments) => serve::run(arguments),
        Command::Solve(arguments) => solve::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Init(arguments) => init::run(&arguments),
        Command::Admin(arguments) => admin::run(arguments),
        Command::CopyDatabase(arguments) => copy::run(arguments),
        Command::Generate(arguments) => generate::run(&arguments),
    };
    outcome.unwrap_or_else(|error| {
        // A reader such as `head` has seen enough.
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        eprint!("{}", complaint(&error));
        ExitCode::FAILURE
    })
}

/// Returns the argument parser, set to ignore environment variables that are empty or belong to another
/// command.
fn command() -> clap::Command {
    fn without_unused_env(command: clap::Command, is_chosen: bool) -> clap::Command {
        let command = command.mut_args(|argument| {
            let value = argument.get_env().and_then(std::env::var_os).unwrap_or_default();
            let is_set = !value.as_encoded_bytes().trim_ascii().is_empty();
            if is_set && is_chosen { argument } else { argument.env(None) }
        });
        command.mut_subcommands(|inner| without_unused_env(inner, true))
    }
    let (command, first) = (Cli::command(), std::env::args_os().nth(1));
    let is_bare = first.is_none_or(|first| command.find_subcommand(first).is_none());
    without_unused_env(command, is_bare)
}

fn complaint(error: &anyhow::Error) -> String {
    let message = format!("{error:#}");
    format!("error: {}\n", message.strip_prefix("error: ").unwrap_or(&message))
}

fn exit_code(is_success: bool) -> ExitCode {
    if is_success { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

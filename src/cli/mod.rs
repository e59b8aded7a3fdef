//! Arguments, settings and signals.

mod admin;
mod diagnostic;
mod finder;
mod layouts;
mod serve;
mod settings;
mod solve;
mod units;

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

/// A multiplayer Huarong Dao (Klotski) server, and an optimal solver.
///
/// With no command it serves. Players connect with `nc HOST 7000`.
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
    /// Give the server's verdict on layout files
    Check(layouts::CheckArguments),
    /// Write out the shipped config folder, overwriting nothing
    Init(layouts::InitArguments),
    /// Print a layout file with an exact optimum
    Generate(layouts::GenerateArguments),
    /// Give an order to the running server
    Admin(admin::Arguments),
}

#[derive(Args)]
struct ConfigFolder {
    /// The folder with server.toml, motd.txt and layouts/ [default: ./config, or the built-in one]
    #[arg(long, value_name = "DIR", env = "KLOTSKI_CONFIG")]
    config: Option<PathBuf>,
}

impl ConfigFolder {
    fn path(&self) -> PathBuf {
        self.config.clone().unwrap_or_else(|| "config".into())
    }
}

/// Runs the `klotski` command with this process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::Serve(arguments) => serve::run(arguments),
        Command::Solve(arguments) => solve::run(&arguments),
        Command::Check(arguments) => layouts::check(&arguments),
        Command::Init(arguments) => layouts::init(&arguments),
        Command::Admin(arguments) => admin::run(arguments),
        Command::Generate(arguments) => layouts::generate(&arguments),
    };
    outcome.unwrap_or_else(|error| {
        // A reader such as `head` has seen enough.
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        let message = format!("{error:#}");
        eprintln!("error: {}", message.strip_prefix("error: ").unwrap_or(&message));
        ExitCode::FAILURE
    })
}

fn exit_code(is_success: bool) -> ExitCode {
    if is_success { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

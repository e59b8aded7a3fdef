//! `klotski admin`: gives one order to the running server, or copies its database.

use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use clap::{Args, Subcommand};

use super::{ConfigFolder, exit_code, settings};
use crate::server::admin::{self, Order, Outcome};
use crate::server::data_folder;

#[derive(Args)]
pub struct Arguments {
    /// The running server's data folder [default: ./data]
    #[arg(long, value_name = "DIR", env = "KLOTSKI_DATA", global = true)]
    data: Option<PathBuf>,
    #[command(flatten)]
    config: ConfigFolder,
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    #[command(flatten)]
    Order(Order),
    /// Write a consistent copy of the database to a new file
    Backup { file: PathBuf },
    /// Make a backup the database, with the server stopped. The old one is kept
    Restore { file: PathBuf },
}

pub fn run(Arguments { data, config, task }: Arguments) -> anyhow::Result<ExitCode> {
    let data = match data {
        Some(data) => data,
        None => settings::data_folder(&config.path())?,
    };
    match task {
        Task::Order(order) => return give(&data, &order),
        Task::Backup { file } => {
            data_folder::back_up(&data, &file)?;
            writeln!(io::stdout(), "Wrote {}.", std::path::absolute(file)?.display())?;
        }
        Task::Restore { file } => {
            let kept = data_folder::restore(&data, &file)?;
            writeln!(io::stdout(), "Restored {} to {}.", file.display(), data.display())?;
            if let Some(kept) = kept {
                writeln!(io::stdout(), "The database that was there is now {}.", kept.display())?;
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn give(data: &Path, order: &Order) -> anyhow::Result<ExitCode> {
    let advice = || {
        format!(
            "no server answers in {}. Start one, give its folder with --data, and run this as its user",
            data.display()
        )
    };
    let mut stream = admin::connect(data).with_context(advice)?;
    writeln!(stream, "{}", serde_json::to_string(order)?)?;
    let Outcome { is_success, text } =
        serde_json::from_reader(BufReader::new(stream)).context("the server gave no answer")?;
    // The verdicts of a reload are its output even when one is bad.
    if is_success || matches!(order, Order::Reload) {
        writeln!(io::stdout(), "{text}")?;
    } else {
        eprintln!("error: {text}");
    }
    Ok(exit_code(is_success))
}

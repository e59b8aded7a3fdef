//! `klotski admin`: sends one admin command to the running server, or backs up or restores its database.

use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use clap::{Args, Subcommand};
use serde::Serialize;
use serde_json::Value;

use super::{ConfigFolder, exit_code, settings};
use crate::render::AdminReply;
use crate::server::admin::{self, AdminCommand};
use crate::server::data_folder;

#[derive(Args)]
pub struct Arguments {
    /// The running server's data folder [default: ./data]
    #[arg(long, value_name = "DIR", env = "KLOTSKI_DATA", global = true)]
    data: Option<PathBuf>,
    /// Print the outcome as one JSON object
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    config: ConfigFolder,
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    #[command(flatten)]
    AdminCommand(AdminCommand),
    /// Write a consistent copy of the database to a new file
    Backup {
        /// The file to write, which must not exist yet
        file: PathBuf,
    },
    /// Replace the database with a backup, and keep the old one beside it. Stop the server first
    Restore {
        /// A file that `backup` wrote
        file: PathBuf,
    },
}

pub fn run(Arguments { data, json, config, mut task }: Arguments) -> anyhow::Result<ExitCode> {
    if let Task::AdminCommand(AdminCommand::Export { as_json, .. }) = &mut task {
        *as_json = json;
    }
    let done = settings::data_folder(data, &config.path()).and_then(|data| {
        let is_shared = data_folder::is_served_from_postgres(&data);
        ensure!(
            !is_shared || matches!(task, Task::AdminCommand(_)),
            "the game is in PostgreSQL, so back it up with pg_dump and restore it with pg_restore"
        );
        carry_out(&data, &task)
    });
    let AdminReply { is_success, text, mut fields, .. } = match done {
        Err(error) if json => AdminReply::failed(&error),
        done => done?,
    };
    if is_success && matches!(task, Task::AdminCommand(AdminCommand::Export { .. })) {
        // Its attachment is all that it prints.
    } else if json {
        fields.shift_insert(0, "ok".into(), is_success.into());
        fields.insert("message".into(), text.into());
        writeln!(io::stdout(), "{}", Value::Object(fields))?;
    } else if is_success || matches!(task, Task::AdminCommand(AdminCommand::Reload)) {
        // The verdicts of a reload are its output even when one is bad.
        writeln!(io::stdout(), "{text}")?;
    } else {
        eprintln!("error: {text}");
    }
    Ok(exit_code(is_success))
}

#[derive(Serialize)]
struct BackedUp {
    file: String,
}

#[derive(Serialize)]
struct Restored {
    /// Where the database that was replaced has been moved.
    kept: Option<String>,
}

fn carry_out(data: &Path, task: &Task) -> anyhow::Result<AdminReply> {
    match task {
        Task::AdminCommand(command) => give(data, command),
        Task::Backup { file } => {
            data_folder::back_up(data, file)?;
            let file = std::path::absolute(file)?.display().to_string();
            Ok(AdminReply::done(format!("Wrote {file}.")).with_fields(BackedUp { file }))
        }
        Task::Restore { file } => {
            let kept = data_folder::restore(data, file)?.map(|kept| kept.display().to_string());
            let mut text = format!("Restored {} to {}.", file.display(), data.display());
            text.extend(
                kept.as_ref().map(|kept| format!("\nThe database that was there is now {kept}.")),
            );
            Ok(AdminReply::done(text).with_fields(Restored { kept }))
        }
    }
}

/// Sends a command and returns the reply, having copied any attachment to standard output.
fn give(data: &Path, command: &AdminCommand) -> anyhow::Result<AdminReply> {
    let advice = || {
        format!(
            "no server answers in {}. Start one, give its folder with --data, and run this as its user",
            data.display()
        )
    };
    let mut stream = admin::connect(data).with_context(advice)?;
    writeln!(stream, "{}", serde_json::to_string(command)?)?;
    let (mut stream, mut line) = (BufReader::new(stream), String::new());
    stream.read_line(&mut line)?;
    let reply: AdminReply = serde_json::from_str(&line).context("the server gave no answer")?;
    let copied = io::copy(&mut stream, &mut io::stdout().lock())?;
    ensure!(copied == reply.attached_bytes, "the server stopped before it had sent everything");
    Ok(reply)
}

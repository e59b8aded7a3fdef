//! `klotski admin`: gives one order to the running server.

use std::io::{self, BufReader, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::Args;

use super::{ConfigFolder, exit_code, settings};
use crate::server::admin::{self, Order, Outcome};

#[derive(Args)]
pub struct Arguments {
    /// The running server's data folder [default: ./data]
    #[arg(long, value_name = "DIR", env = "KLOTSKI_DATA", global = true)]
    data: Option<PathBuf>,
    #[command(flatten)]
    config: ConfigFolder,
    #[command(subcommand)]
    order: Order,
}

pub fn run(Arguments { data, config, mut order }: Arguments) -> anyhow::Result<ExitCode> {
    let data =
        data.map_or_else(|| settings::load(&config.path()).map(|settings| settings.data), Ok)?;
    if let Order::Backup { file } = &mut order {
        *file = std::path::absolute(&*file)?;
    }
    let advice = || {
        format!(
            "no server answers in {}. Start one, give its folder with --data, and run this as its user",
            data.display()
        )
    };
    let mut stream = admin::connect(&data).with_context(advice)?;
    writeln!(stream, "{}", serde_json::to_string(&order)?)?;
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

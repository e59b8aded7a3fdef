//! `klotski copy-database`: moves a lone server's database into PostgreSQL.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::{ConfigFolder, settings};
use crate::server::data_folder;
use crate::store::PostgresUrl;

#[derive(Args)]
pub struct Arguments {
    /// The data folder of a stopped server. It is left as it is [default: ./data]
    #[arg(long, value_name = "DIR", env = "KLOTSKI_DATA")]
    data: Option<PathBuf>,
    /// An empty database, as postgres://USER:PASSWORD@HOST/NAME
    #[arg(long, value_name = "URL", env = "KLOTSKI_DATABASE", hide_env_values = true)]
    to: String,
    #[command(flatten)]
    config: ConfigFolder,
}

pub fn run(Arguments { data, to, config }: Arguments) -> anyhow::Result<ExitCode> {
    // The URL is parsed here, as clap's error would quote the password.
    let to: PostgresUrl = to.parse()?;
    let data = settings::data_folder(data, &config.path())?;
    let tables = tokio::runtime::Runtime::new()?.block_on(data_folder::copy_to(&data, &to))?;
    let rows: u64 = tables.iter().sum();
    println!(
        "Copied {rows} rows in {} tables from {} to {to}, and read them back.",
        tables.len(),
        data.display()
    );
    println!("Start each server with --database and the same URL.");
    Ok(ExitCode::SUCCESS)
}

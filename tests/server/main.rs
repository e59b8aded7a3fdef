//! End-to-end tests: the real binary, real sockets and a real database.

mod admin;
mod best_known;
mod clients;
mod clubs;
mod cluster;
mod command_line;
mod config_folder;
mod contests;
mod cookies;
mod durability;
mod generating;
mod harness;
#[cfg(target_os = "linux")] // Elsewhere, loopback has only one address.
mod hoarding;
mod layouts;
mod leaderboard;
mod limits;
mod names;
mod newcomers;
mod outages;
mod packs;
mod playing;
mod proxies;
mod races;
mod release;
mod returning;
mod screens;
mod ssh;
mod ssh_client;
mod state;
mod surroundings;
mod terminal;
mod web;
mod web_limits;

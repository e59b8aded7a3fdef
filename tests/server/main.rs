//! End-to-end tests: the real binary, real sockets and a real database.

mod admin;
mod clients;
mod coach;
mod command_line;
mod company;
mod durability;
mod fair_play;
mod harness;
mod layouts;
mod leaderboard;
mod limits;
mod names;
mod outages;
mod playing;
mod release;
mod saving;
mod screens;
mod ssh;
mod terminal;

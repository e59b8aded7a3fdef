//! End-to-end tests: the real binary, real sockets and a real database.

mod admin;
mod clients;
mod coach;
mod command_line;
mod company;
mod fair_play;
mod harness;
mod layouts;
mod leaderboard;
mod playing;
mod saving;

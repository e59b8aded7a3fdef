//! Servers in process, over real sockets and a real database, on a clock that the test owns.

#[allow(dead_code, reason = "the tests of the binary use the rest")]
#[path = "../../../tests/server/client.rs"]
mod client;
mod contests;
#[path = "../../../tests/server/database.rs"]
mod database;
mod faults;
mod harness;
mod new_levels;
mod time;
mod trials;
mod two_servers;

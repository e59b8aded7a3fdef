//! The scenarios, one test to a topic.

mod accounts;
mod clubs;
mod coach;
mod company;
mod contests;
mod layouts;
mod limits;
mod moves;
mod packs;
mod races;
mod saves;
mod scores;
mod screen;
mod trials;

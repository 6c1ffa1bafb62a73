//! Runs the built program as a user would.

mod endings;
mod flags;
mod maps;
mod mission_rules;
mod output;
mod plans;
mod published;
mod simulation;
mod support;
mod tables;

//! Runs the built program as a user would.

mod batches;
mod comparing;
mod concorde;
mod devices;
mod endings;
mod flags;
mod installed;
mod limits;
mod manual;
mod manual_blocks;
mod maps;
mod mission_rules;
mod output;
mod oversized;
mod persistence;
mod plans;
mod proofs;
mod published;
mod simulation;
mod split_missions;
mod support;
mod tables;

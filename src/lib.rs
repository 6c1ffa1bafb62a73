//! Tourloom.

//! topicwise's rule engine. It does no I/O, and has no clock and no randomness.
//!
//! The supported interface is the npm package; this crate's items are public for its own tests and benchmarks.

pub mod advise;
pub mod api;
pub mod check;
pub mod cluster;
pub mod console;
pub mod context;
pub mod error;
pub mod export;
pub mod finding;
pub mod gateway;
mod hcl;
mod json;
pub mod limits;
pub mod model;
mod order;
pub mod plan;
pub mod read;
pub mod registry;
pub mod render;
pub mod rules;
pub mod settings;
pub mod setup;
pub mod source;
pub mod target;
pub mod text;
pub mod tree;
mod wasm;

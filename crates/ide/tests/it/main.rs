#![cfg(test)]

mod broken;
mod completion;
mod edits;
mod fixture;
mod hierarchy;
mod hosts;
mod navigation;
mod reading;
mod refactor;
mod soundness;
mod structure;
mod type_definition;

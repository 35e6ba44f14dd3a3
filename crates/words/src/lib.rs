//! Numbers, plurals and lists as people write them. Every plural in the product is made here.

mod grammar;
mod numbers;
mod text;

pub use grammar::{agree, amount, counted, joined, listed, plural, runs, unit};
pub use numbers::{
    bytes, capacity, decimal, duration, hex, number, percent, reading, roughly_times, times, whole,
};
pub use text::{capital, printable, quoted};

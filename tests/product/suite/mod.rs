//! Tests reading suites.

mod reading;
mod warnings;

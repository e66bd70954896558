//! Fuzzes the parser that `FUZZ_PARSER` names. docs/contributing.md has the command.
#![no_main]

use sparse_test::testing::parsers;
use std::sync::LazyLock;

static PARSER: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("FUZZ_PARSER").as_deref() {
    Ok("suite") => parsers::suite,
    Ok("rules") => parsers::rules,
    Ok("filter") => parsers::filter,
    Ok("matrix_market") => parsers::matrix_market,
    Ok("bin") => parsers::bin,
    Ok("journal") => parsers::journal,
    _ => panic!("set FUZZ_PARSER to suite, rules, filter, matrix_market, bin or journal"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PARSER(bytes));

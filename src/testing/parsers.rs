//! Wraps each of our parsers as a function of bytes, for fuzzing. An error is fine, but a panic is a finding.

use crate::cases::plan::{Plan, Selection};
use crate::data::{market, matrix_file};
use crate::report::Sink;
use crate::report::event::Event;
use crate::report::html::Page;
use crate::report::journal::Reader;
use crate::report::run_summary::RunSummary;
use crate::report::tally::Tally;
use crate::routines::routine_names;
use crate::suite::filter::Filter;
use crate::suite::source::Input;
use crate::verdict::rules::{Rules, RulesFile};

pub fn suite(bytes: &[u8]) {
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    std::fs::write(&file, bytes).expect("a temporary file");
    let inputs = vec![Input::File(file.path().into())];
    if let Ok(plan) = Plan::build(&Selection::all_of(inputs)) {
        for case in (0..plan.len().min(10)).map(|index| plan.case(index)) {
            assert!(case.name().contains('/') && case.record.to_string().starts_with('{'));
            plan.skip_reason(&case, "gfx90a", false);
        }
    }
}

pub fn rules(bytes: &[u8]) {
    let file = RulesFile {
        name: "rules".into(),
        text: String::from_utf8_lossy(bytes).into(),
    };
    if let Err(error) = Rules::read(&[file], routine_names()) {
        assert!(error.to_string().starts_with("rules, line "), "{error}");
    }
}

/// Takes the first line as a filter, and the rest as a case's name.
pub fn filter(bytes: &[u8]) {
    let Some((filter, name)) = str::from_utf8(bytes).ok().and_then(|text| text.split_once('\n')) else {
        return;
    };
    let filter = Filter::new(filter, None);
    // The plan relies on this when it leaves a routine unexpanded.
    let prefix = &name[..name.floor_char_boundary(name.len() / 2)];
    assert!(!filter.selects(name) || filter.wanted.iter().any(|glob| glob.could_match_after(prefix)));
}

pub fn matrix_market(bytes: &[u8]) {
    if let Ok(matrix) = market::parse(bytes) {
        let mut written = Vec::new();
        market::write(&matrix, &mut written).expect("memory takes any write");
        assert_eq!(
            market::parse(&written[..]).expect("what we write reads back").columns,
            matrix.columns
        );
    }
}

pub fn bin(bytes: &[u8]) {
    if let Ok(matrix) = matrix_file::parse_bin(bytes) {
        assert!(
            matrix
                .entries()
                .all(|(row, col, _)| row < matrix.rows && col < matrix.cols)
        );
    }
}

pub fn journal(bytes: &[u8]) {
    let Ok(reader) = Reader::new(String::new(), bytes) else {
        return;
    };
    let mut summary = RunSummary::default();
    let mut tally = Tally::default();
    for event in [Event::Run(Box::new(reader.run.clone()))]
        .into_iter()
        .chain(reader.map_while(Result::ok))
    {
        summary.event(&event);
        tally.count(&event);
    }
    summary.event(&Event::Summary(tally.summary(0.0)));
    // The page has one script of its own.
    assert_eq!(Page::of_run(&summary).to_string().matches("<script").count(), 1);
}

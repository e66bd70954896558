//! Writes GoogleTest's XML, with each test case on a line of its own.

use std::borrow::Cow;
use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesDecl, BytesStart, BytesText, Event};
use quick_xml::name::QName;

use super::model::{Counts, Document, ListedSuite, ListedTest, ROOT_NAME, TestCase, TestResult};

/// Writes the `testcase` element of one case of a run.
pub fn write_case(out: &mut Vec<u8>, case: &TestCase, timestamp: &str) -> io::Result<()> {
    let mut testcase = element("testcase", &[("name", case.name)]);
    if let TestResult::Failed { parameters, .. } = case.result {
        testcase.push_attribute(attribute("value_param", parameters));
    }
    testcase.extend_attributes([
        attribute("status", "run"),
        attribute("result", if case.is_skipped() { "skipped" } else { "completed" }),
        attribute("time", &case.seconds.to_string()),
        attribute("timestamp", without_time_zone(timestamp)),
        attribute("classname", case.suite),
    ]);

    let mut xml = Writer::new(out);
    write_whitespace(&mut xml, "    ")?;
    match &case.result {
        TestResult::Passed { no_values: None } => write_empty_testcase(&mut xml, testcase)?,
        TestResult::Passed {
            no_values: Some(reason),
        } => write_parent(&mut xml, testcase, |xml| {
            let property = element("property", &[("name", "no_values"), ("value", &reason.to_string())]);
            write_parent(xml, element("properties", &[]), |xml| {
                xml.write_event(Event::Empty(property))
            })
        })?,
        TestResult::Failed { message, .. } => write_parent(&mut xml, testcase, |xml| {
            write_with_text(xml, element("failure", &[("message", message), ("type", "")]), message)
        })?,
        TestResult::Skipped { reason } => write_parent(&mut xml, testcase, |xml| {
            write_with_text(xml, element("skipped", &[("message", reason)]), reason)
        })?,
    }
    write_whitespace(&mut xml, "\n")
}

/// Writes the report of a run, around the cases that `write_case` has formatted.
pub fn write_report(out: impl Write, document: &Document) -> io::Result<()> {
    let root = element_with_counts("testsuites", ROOT_NAME, document.counts, document.timestamp);
    write_document(out, root, |xml| {
        for (name, suite) in document.suites {
            let testsuite = element_with_counts("testsuite", name, suite.counts, document.timestamp);
            write_parent(xml, testsuite, |xml| {
                write_whitespace(xml, "\n")?;
                for chunk in document.spool.read(&suite.cases) {
                    xml.get_mut().write_all(&chunk?)?;
                }
                Ok(())
            })?;
            write_whitespace(xml, "\n")?;
        }
        Ok(())
    })
}

/// Writes a list of tests.
pub fn write_list<'a>(
    out: impl Write,
    suites: &[ListedSuite],
    test_at: &dyn Fn(usize) -> ListedTest<'a>,
) -> io::Result<()> {
    let total: usize = suites.iter().map(|suite| suite.tests.len()).sum();
    let root = element("testsuites", &[("tests", &total.to_string()), ("name", ROOT_NAME)]);
    write_document(out, root, |xml| {
        for suite in suites {
            let count = suite.tests.len().to_string();
            let testsuite = element("testsuite", &[("name", &suite.name), ("tests", &count)]);
            write_whitespace(xml, "  ")?;
            write_parent(xml, testsuite, |xml| {
                for &index in &suite.tests {
                    write_whitespace(xml, "\n    ")?;
                    write_empty_testcase(xml, listed_testcase(&test_at(index)))?;
                }
                write_whitespace(xml, "\n  ")
            })?;
            write_whitespace(xml, "\n")?;
        }
        Ok(())
    })
}

fn listed_testcase(test: &ListedTest) -> BytesStart<'static> {
    element(
        "testcase",
        &[
            ("name", &test.name),
            ("value_param", &test.value_param),
            ("file", test.file),
            ("line", &test.line.to_string()),
        ],
    )
}

fn element_with_counts(tag: &'static str, name: &str, counts: Counts, timestamp: &str) -> BytesStart<'static> {
    element(
        tag,
        &[
            ("name", name),
            ("tests", &counts.tests.to_string()),
            ("failures", &counts.failures.to_string()),
            ("disabled", "0"),
            ("skipped", &counts.skipped.to_string()),
            ("errors", "0"),
            ("time", &format!("{:.6}", counts.seconds)),
            ("timestamp", without_time_zone(timestamp)),
        ],
    )
}

/// Drops the `Z` of a timestamp, which GoogleTest writes in JSON but not in XML.
fn without_time_zone(timestamp: &str) -> &str {
    timestamp.trim_end_matches('Z')
}

fn element(tag: &'static str, attributes: &[(&str, &str)]) -> BytesStart<'static> {
    BytesStart::new(tag).with_attributes(attributes.iter().map(|&(key, value)| attribute(key, value)))
}

fn attribute<'a>(key: &'a str, value: &'a str) -> Attribute<'a> {
    Attribute {
        key: QName(key),
        value: escape(value),
    }
}

/// Escapes text for an element or an attribute.
///
/// A library may print anything, so this does more than `quick_xml` would. It encodes line breaks in elements too, and
/// replaces the characters that XML cannot represent at all.
fn escape(text: &str) -> Cow<'_, str> {
    let needs_reference = |c| matches!(c, '<' | '>' | '&' | '"' | '\'' | '\t' | '\n' | '\r');
    let is_forbidden = |c| c < ' ' || matches!(c, '\u{fffe}' | '\u{ffff}');
    if !text.contains(|c| needs_reference(c) || is_forbidden(c)) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if needs_reference(c) {
            escaped.extend(["&#", itoa::Buffer::new().format(u32::from(c)), ";"]);
        } else if is_forbidden(c) {
            escaped.push(char::REPLACEMENT_CHARACTER);
        } else {
            escaped.push(c);
        }
    }
    escaped.into()
}

fn write_document<W: Write>(
    out: W,
    root: BytesStart,
    write_children: impl FnOnce(&mut Writer<W>) -> io::Result<()>,
) -> io::Result<()> {
    let mut xml = Writer::new(out);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    write_whitespace(&mut xml, "\n")?;
    write_parent(&mut xml, root, |xml| {
        write_whitespace(xml, "\n")?;
        write_children(xml)
    })?;
    write_whitespace(&mut xml, "\n")
}

fn write_parent<W: Write>(
    xml: &mut Writer<W>,
    parent: BytesStart,
    write_children: impl FnOnce(&mut Writer<W>) -> io::Result<()>,
) -> io::Result<()> {
    xml.write_event(Event::Start(parent.borrow()))?;
    write_children(xml)?;
    xml.write_event(Event::End(parent.to_end()))
}

fn write_with_text(xml: &mut Writer<impl Write>, element: BytesStart, text: &str) -> io::Result<()> {
    let text = BytesText::from_escaped(escape(text));
    write_parent(xml, element, |xml| xml.write_event(Event::Text(text)))
}

/// Writes a `testcase` with no children. GoogleTest puts a space before its slash.
fn write_empty_testcase(xml: &mut Writer<impl Write>, testcase: BytesStart) -> io::Result<()> {
    xml.config_mut().add_space_before_slash_in_empty_elements = true;
    xml.write_event(Event::Empty(testcase))
}

fn write_whitespace(xml: &mut Writer<impl Write>, whitespace: &'static str) -> io::Result<()> {
    xml.write_event(Event::Text(BytesText::from_escaped(whitespace)))
}

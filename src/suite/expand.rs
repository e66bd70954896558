//! Expands test entries into records, as a stream and in upstream's order.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::document::Document;
use super::error::{ParseError, Position, SuiteError, suggestion};
use super::field::Field;
use super::finish::{Expanded, Finisher};
use super::item::{BundleRule, Fields, Item, Key};
use super::library::Library;
use super::record::Catalog;
use super::schema::Schema;
use super::source::{Input, Source};
use super::strides::{LeadingDimensionRule, StrideRule};
use super::yaml::{Documents, Scalar};

pub use super::finish::KNOWN_BUG;

/// The limit on the number of cases, counted before duplicates are dropped. rocBLAS's whole suite has about two
/// million.
const MAX_CASES: f64 = 20e6;
/// The limit on how often `Functions` may map one API name to another, which stops a cycle.
const MAX_API_NAME_DEPTH: usize = 8;

/// A consumer's instructions for the cases of one `function`.
#[derive(Clone, Copy)]
pub struct Route {
    /// A number of the consumer's choice, which comes back in each [`Case`].
    pub target: usize,
    /// The rule that derives strides from `stride_scale`.
    pub strides: Option<StrideRule>,
    /// The rule that derives the leading dimensions that a test omits.
    pub min_leading: Option<LeadingDimensionRule>,
}

/// One expanded case. It borrows the expander's buffer, so a consumer must copy what it keeps.
pub struct Case<'a> {
    /// The [`Route::target`] of the case's function.
    pub target: usize,
    /// An index into [`Catalog::schemas`].
    pub schema: usize,
    /// The value of each column of the schema.
    pub words: &'a [u64],
    /// An index into `Expander::entries`.
    pub entry: usize,
}

/// The receiver of the expander's stream of cases.
pub trait Consumer {
    /// Returns how to treat the cases of `function`, or `None` to drop them. It is called once for each function.
    fn route(&mut self, library: Library, function: &str) -> Option<Route>;

    /// Receives the next case, in upstream's order and without duplicates.
    fn take(&mut self, case: Case, catalog: &Catalog);
}

/// A key that suites use and nothing reads.
pub struct IgnoredKey {
    pub uses: usize,
    /// The `file:line` of the first use.
    pub first_location: String,
    /// The text that suggests a similar valid key, or an empty string.
    pub suggestion: String,
}

/// A field that a test in a user's suite sets to something other than its default.
#[derive(Clone)]
pub struct WrittenField {
    pub name: String,
    /// The `file:line` of the value.
    pub location: String,
}

/// The state of expanding a series of suites, with what was learnt about them on the way.
#[derive(Default)]
pub struct Expander {
    pub catalog: Catalog,
    /// The `file:line` of every test entry.
    pub entries: Vec<String>,
    pub ignored_keys: BTreeMap<String, IgnoredKey>,
    /// Each warning's message, with the `file:line` of everywhere that it applies.
    warnings: BTreeMap<String, Vec<String>>,
    /// The fields that a user wrote, by the index of their test entry.
    pub written_fields: BTreeMap<usize, Vec<WrittenField>>,
    /// A hash of all suite text so far. It does not depend on the encoding or the line endings.
    pub text_hash: u64,
    /// The files that were read from disk.
    pub paths: Vec<PathBuf>,
    /// The index of the first entry that came from an `Input::Marked`.
    pub first_marked_entry: Option<usize>,
    /// The hash of every case so far, for dropping duplicates.
    seen: FxHashSet<u128>,
    /// The consumer's answers, indexed by library and then by the interned name of the function.
    routes: [Vec<Option<Option<Route>>>; 2],
    /// An upper bound on the number of cases so far, as a float so that it cannot overflow.
    cases: f64,
    finisher: Finisher,
}

impl Expander {
    /// Expands one suite, and passes each new case to `consumer`. `includes` are extra directories to search.
    pub fn expand(
        &mut self,
        input: &Input,
        includes: &[PathBuf],
        consumer: &mut dyn Consumer,
    ) -> Result<(), SuiteError> {
        if matches!(input, Input::Marked(_)) && self.first_marked_entry.is_none() {
            self.first_marked_entry = Some(self.entries.len());
            // Which built-in cases there are, and their names, must not depend on the other suites.
            self.seen.clear();
        }
        let source = Source::load(input, includes)?;
        self.text_hash = xxhash_rust::xxh3::xxh3_64_with_seed(source.text.as_bytes(), self.text_hash);
        self.paths.extend_from_slice(&source.paths);
        self.expand_source(&source, consumer)
            .map_err(|error| source.explain(error))
    }

    /// Frees the memory that finds duplicates. Call it after the last suite.
    pub fn close(&mut self) {
        self.seen = FxHashSet::default();
    }

    fn expand_source(&mut self, source: &Source, consumer: &mut dyn Consumer) -> Result<(), ParseError> {
        let mut documents = Documents::new(&source.text);
        while let Some(root) = documents.next()? {
            let Some(document) = Document::read(&root, source.is_bare_list, &mut self.catalog.strings)? else {
                continue;
            };
            self.note_ignored_keys(&document, source);
            for ParseError { at, message } in &document.warnings {
                self.warnings
                    .entry(message.clone())
                    .or_default()
                    .push(source.location(*at));
            }
            self.expand_document(&document, source, consumer)?;
        }
        Ok(())
    }

    fn expand_document(
        &mut self,
        document: &Document,
        source: &Source,
        consumer: &mut dyn Consumer,
    ) -> Result<(), ParseError> {
        let schema = self.catalog.add_schema(&document.schema);
        // Cases can be duplicates of each other even if their documents have different defaults.
        let has_same_columns = |known: &Schema| known.columns == document.schema.columns;
        let layout = self.catalog.schemas.iter().position(has_same_columns).unwrap_or(schema);
        for (entry, fields) in &document.tests {
            let mut items = vec![None; document.key_names.len()];
            for (key, item) in document.defaults.iter().chain(fields) {
                items[*key] = Some(item);
            }
            let entry_index = self.entries.len();
            self.entries.push(source.location(*entry));
            if has_no_cases(&items) {
                continue;
            }
            if source.is_user_suite(*entry, document.arguments_at) {
                self.written_fields
                    .insert(entry_index, written_fields(document, source, *entry, fields));
            }
            self.count_cases(&items, *entry)?;
            let mut walk = Walk {
                expander: self,
                consumer,
                document,
                schema,
                layout,
                entry: *entry,
                items,
                depth: 0,
            };
            walk.expand_bundles()?;
        }
        Ok(())
    }

    /// Adds a test entry's cases to the count, and fails before expanding them if there are too many.
    fn count_cases(&mut self, items: &[Option<&Item>], entry: Position) -> Result<(), ParseError> {
        self.cases += items.iter().flatten().map(|item| item.max_cases()).product::<f64>();
        if self.cases > MAX_CASES {
            let message = format!(
                "with this test the suites have {:.0} cases; the limit is {MAX_CASES}",
                self.cases
            );
            return Err(ParseError::new(entry, message));
        }
        Ok(())
    }

    /// Returns one line for each warning, with the first location at which it applies.
    pub fn describe_warnings(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (message, locations) in &self.warnings {
            let mut line = format!("{}: {message}", locations[0]);
            let others = locations.iter().collect::<BTreeSet<_>>().len() - 1;
            if others > 0 {
                line += &format!(" (and in {others} more)");
            }
            lines.push(line);
        }
        lines
    }

    fn note_ignored_keys(&mut self, document: &Document, source: &Source) {
        for (key, at) in &document.ignored_keys {
            let first = || {
                let bundles = document.rules.iter().map(|rule| rule.key());
                let valid = (0..document.schema.columns.len())
                    .chain(bundles)
                    .map(|key| document.key_names[key].as_str());
                IgnoredKey {
                    uses: 0,
                    first_location: source.location(*at),
                    suggestion: suggestion(key, valid),
                }
            };
            self.ignored_keys.entry(key.clone()).or_insert_with(first).uses += 1;
        }
    }
}

/// Returns whether a test entry has an empty list that no bundle overrides, so that it expands to nothing.
fn has_no_cases(items: &[Option<&Item>]) -> bool {
    let is_overridden = |key| items.iter().flatten().any(|item| item.may_set(key));
    let mut keyed_items = items.iter().enumerate();
    keyed_items.any(|(key, item)| item.is_some_and(Item::is_empty_list) && !is_overridden(key))
}

/// Returns the fields that a test entry sets to something other than their default.
///
/// A value that comes from another file, such as a common file's bundle, was not written by the user and is left out.
fn written_fields(document: &Document, source: &Source, entry: Position, fields: &Fields) -> Vec<WrittenField> {
    let mut positions = BTreeMap::new();
    for (key, item) in fields {
        item.visit_values(*key, &mut |key, value| {
            if let Some(default) = document.schema.defaults.get(key)
                && value.word.as_ref().ok() != Some(default)
                && source.is_same_file(entry, value.at)
            {
                positions.entry(key).or_insert(value.at);
            }
        });
    }
    let written = positions.into_iter().map(|(key, at)| WrittenField {
        name: document.key_names[key].clone(),
        location: source.location(at),
    });
    written.collect()
}

/// A depth-first walk over the cases of one test entry.
///
/// It expands bundles first, then lists, then the name of an API function, and finally emits the case. Each step
/// changes `items`, descends, and restores them.
struct Walk<'a, 'd> {
    expander: &'a mut Expander,
    consumer: &'a mut dyn Consumer,
    document: &'d Document,
    schema: usize,
    /// The index of the first schema with the same columns. Only cases that share it can be duplicates.
    layout: usize,
    entry: Position,
    /// The current item of each key.
    items: Vec<Option<&'d Item>>,
    /// The number of API names that were resolved on the way here.
    depth: usize,
}

impl<'d> Walk<'_, 'd> {
    /// Expands the first key that still holds bundles or pairs. If there is none, it goes on to the lists.
    fn expand_bundles(&mut self) -> Result<(), ParseError> {
        for &rule in &self.document.rules {
            match rule {
                BundleRule::Plain(key) if let Some(list @ Item::List(elements)) = self.items[key] => {
                    self.items[key] = None;
                    for bundle in elements {
                        if let Item::Bundle(fields) = bundle {
                            self.overlay(fields)?;
                        }
                    }
                    self.items[key] = Some(list);
                    return Ok(());
                }
                BundleRule::Pair(key, partner) if let Some(Item::Pairs(pairs)) = self.items[key] => {
                    let saved = (self.items[key], self.items[partner]);
                    for (value, partners) in pairs {
                        (self.items[key], self.items[partner]) = (Some(value), Some(partners));
                        self.expand_bundles()?;
                    }
                    (self.items[key], self.items[partner]) = saved;
                    return Ok(());
                }
                _ => {}
            }
        }
        self.expand_lists(&self.pending_lists())
    }

    /// Applies `fields` on top of the current items, and expands the result.
    fn overlay(&mut self, fields: &'d Fields) -> Result<(), ParseError> {
        let saved: Vec<_> = fields
            .iter()
            .map(|(key, item)| self.items[*key].replace(item))
            .collect();
        self.expand_bundles()?;
        for ((key, _), item) in fields.iter().zip(saved) {
            self.items[*key] = item;
        }
        Ok(())
    }

    /// Returns the keys that hold a list, in the order of expansion.
    fn pending_lists(&self) -> Vec<Key> {
        let is_list = |key: &Key| matches!(self.items[*key], Some(Item::List(_)));
        self.document.expansion_order.iter().copied().filter(is_list).collect()
    }

    /// Expands the lists of the `pending` keys. The first key varies slowest.
    fn expand_lists(&mut self, pending: &[Key]) -> Result<(), ParseError> {
        let Some(&key) = pending.first() else {
            return self.resolve_api_name();
        };
        let Some(list @ Item::List(elements)) = self.items[key] else {
            return self.expand_lists(&pending[1..]);
        };
        for element in elements {
            self.items[key] = Some(element);
            if let Item::Pairs(_) = element {
                self.expand_bundles()?;
            } else {
                // The element may itself be a list, so its key stays pending.
                self.expand_lists(pending)?;
            }
        }
        self.items[key] = Some(list);
        Ok(())
    }

    /// Replaces the name of an API function by the fields that it stands for. A case without one is emitted as it is.
    fn resolve_api_name(&mut self) -> Result<(), ParseError> {
        let document = self.document;
        let key = self.document.api_name_key;
        let Some(item @ Item::Value(value)) = self.items[key] else {
            return match document.schema.slot(Field::Function).and_then(|slot| self.items[slot]) {
                Some(Item::Value(function)) => self.emit(function.word.clone().map_err(|error| *error)?),
                _ => Err(ParseError::new(self.entry, "this test gives `function` no value")),
            };
        };
        let (Scalar::Text(name), ..MAX_API_NAME_DEPTH) = (&value.scalar, self.depth) else {
            return Err(ParseError::new(
                value.at,
                "this does not lead to the name of a function",
            ));
        };
        self.items[key] = None;
        self.depth += 1;
        match document.functions.get(name) {
            Some(fields) => self.overlay(fields)?,
            None => {
                let prefix = document.schema.library.descriptor().api_name_prefix;
                let unprefixed = prefix
                    .and_then(|prefix| name.rsplit_once(prefix))
                    .map_or(name.as_str(), |(_, rest)| rest);
                let function = self.expander.catalog.strings.intern(unprefixed);
                self.emit(function)?;
            }
        }
        self.depth -= 1;
        self.items[key] = Some(item);
        Ok(())
    }

    /// Completes the current case, and passes it to the consumer unless it is unwanted or a duplicate.
    fn emit(&mut self, function: u64) -> Result<(), ParseError> {
        let Expander {
            catalog,
            routes,
            finisher,
            seen,
            entries,
            ..
        } = &mut *self.expander;
        let library = self.document.schema.library;
        let routes = &mut routes[library as usize];
        if routes.len() <= function as usize {
            routes.resize(function as usize + 1, None);
        }
        let ask = || self.consumer.route(library, catalog.strings.get(function));
        let Some(Route {
            target,
            strides,
            min_leading,
        }) = *routes[function as usize].get_or_insert_with(ask)
        else {
            return Ok(());
        };

        let expanded = Expanded {
            document: self.document,
            items: &self.items,
            function,
            strides,
            min_leading,
            entry: self.entry,
        };
        finisher.finish(&expanded, &mut catalog.strings)?;
        let words = &finisher.words;
        if seen.insert(xxh3_128_with_seed(bytemuck::cast_slice(words), self.layout as u64)) {
            self.consumer.take(
                Case {
                    target,
                    schema: self.schema,
                    words,
                    entry: entries.len() - 1,
                },
                catalog,
            );
        }
        Ok(())
    }
}

//! Expands test entries into records, as a stream and in upstream's order.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::document::Document;
use super::field::Field;
use super::finish::{Expanded, Finisher};
use super::item::{BundleRule, Fields, Item, Key};
use super::record::Catalog;
use super::schema::Library;
use super::source::{Input, Mark, Source};
use super::strides::{StrideRule, TightRule};
use super::yaml::{Documents, Scalar};
use super::{Mistake, SuiteError, suggestion};

pub use super::finish::KNOWN_BUG;

/// Cases before duplicates are dropped. rocBLAS's whole suite has about two million.
const MAX_CASES: f64 = 20e6;

/// What a consumer knows about the cases of one `function`.
#[derive(Clone, Copy)]
pub struct Route {
    /// The consumer's own number for them.
    pub target: usize,
    pub strides: Option<StrideRule>,
    pub tight: Option<TightRule>,
}

pub struct Case<'a> {
    pub target: usize,
    pub schema: usize,
    pub words: &'a [u64],
    /// An index into `Expander::entries`.
    pub entry: usize,
}

pub trait Consumer {
    /// Asked once for each function. `None` drops its cases unseen.
    fn route(&mut self, library: Library, function: &str) -> Option<Route>;
    fn take(&mut self, case: Case, catalog: &Catalog);
}

/// A key that suites use and nothing reads.
pub struct IgnoredKey {
    pub uses: usize,
    pub first_place: String,
    pub suggestion: String,
}

/// A field that a test in a suite of the user's own gives a value.
#[derive(Clone)]
pub struct WrittenField {
    pub name: String,
    pub place: String,
}

#[derive(Default)]
pub struct Expander {
    pub catalog: Catalog,
    /// `file:line` of every test entry.
    pub entries: Vec<String>,
    pub ignored_keys: BTreeMap<String, IgnoredKey>,
    /// By what is lost, the places where expanding as upstream does loses it.
    pub losses: BTreeMap<String, Vec<String>>,
    /// By the index of an entry.
    pub written_fields: BTreeMap<usize, Vec<WrittenField>>,
    /// Of the text so far, whatever its encoding and line ends.
    pub text_hash: u64,
    /// Of the files that held it.
    pub paths: Vec<PathBuf>,
    /// The index of the first entry that came from an `Input::Marked`.
    pub first_marked_entry: Option<usize>,
    seen: FxHashSet<u128>,
    /// By library, then by the number of the function's name.
    routes: [Vec<Option<Option<Route>>>; 2],
    cases: f64,
    finisher: Finisher,
}

impl Expander {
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
            .map_err(|mistake| source.explain(mistake))
    }

    /// Frees what de-duplication holds, once the last suite is in.
    pub fn close(&mut self) {
        self.seen = FxHashSet::default();
    }

    fn expand_source(&mut self, source: &Source, consumer: &mut dyn Consumer) -> Result<(), Mistake> {
        let mut documents = Documents::new(&source.text);
        while let Some(root) = documents.next()? {
            let Some(document) = Document::read(&root, source.is_bare_list, &mut self.catalog.strings)? else {
                continue;
            };
            self.note_ignored_keys(&document, source);
            for Mistake { at, message } in &document.losses {
                self.losses.entry(message.clone()).or_default().push(source.place(*at));
            }
            let schemas = &mut self.catalog.schemas;
            let schema = schemas
                .iter()
                .position(|known| *known == document.schema)
                .unwrap_or_else(|| {
                    schemas.push(document.schema.clone());
                    schemas.len() - 1
                });
            // Documents that differ only in their defaults still share one space of duplicates.
            let layout = schemas
                .iter()
                .position(|known| known.columns == document.schema.columns)
                .unwrap_or(schema);
            for (entry, fields) in &document.tests {
                let mut items = vec![None; document.key_names.len()];
                document
                    .defaults
                    .iter()
                    .chain(fields)
                    .for_each(|(key, item)| items[*key] = Some(item));
                let is_replaced = |key| items.iter().flatten().any(|item| item.sets(key));
                if items
                    .iter()
                    .enumerate()
                    .any(|(key, item)| item.is_some_and(Item::is_empty_list) && !is_replaced(key))
                {
                    self.entries.push(source.place(*entry));
                    continue;
                }
                self.note_written_fields(&document, source, *entry, fields);
                self.cases += items.iter().flatten().map(|item| item.cases()).product::<f64>();
                if self.cases > MAX_CASES {
                    let message = format!(
                        "with this test the suites have {:.0} cases; the limit is {MAX_CASES}",
                        self.cases
                    );
                    return Err(Mistake::new(*entry, message));
                }
                self.entries.push(source.place(*entry));
                Walk {
                    expander: self,
                    consumer,
                    document: &document,
                    schema,
                    layout,
                    entry: *entry,
                    items,
                    depth: 0,
                }
                .bundles()?;
            }
        }
        Ok(())
    }

    /// For the entry that is about to be pushed. What a common file's bundle sets is not the user's writing.
    fn note_written_fields(&mut self, document: &Document, source: &Source, entry: Mark, fields: &Fields) {
        if !source.is_users_own(entry, document.arguments_at) {
            return;
        }
        let mut places = BTreeMap::new();
        for (key, item) in fields {
            item.for_each_value(*key, &mut |key, value| {
                let is_off_default = document
                    .schema
                    .defaults
                    .get(key)
                    .is_some_and(|default| value.word.as_ref().ok() != Some(default));
                if is_off_default && source.is_one_file(entry, value.at) {
                    places.entry(key).or_insert(value.at);
                }
            });
        }
        let written = places.into_iter().map(|(key, at)| WrittenField {
            name: document.key_names[key].clone(),
            place: source.place(at),
        });
        self.written_fields.insert(self.entries.len(), written.collect());
    }

    /// Each loss in a line, with its first place.
    pub fn describe_losses(&self) -> Vec<String> {
        let described = self.losses.iter().map(|(message, places)| {
            let others = places.iter().collect::<std::collections::BTreeSet<_>>().len() - 1;
            format!(
                "{}: {message}{}",
                places[0],
                if others > 0 {
                    format!(" (and in {others} more)")
                } else {
                    String::new()
                }
            )
        });
        described.collect()
    }

    fn note_ignored_keys(&mut self, document: &Document, source: &Source) {
        for (key, at) in &document.ignored_keys {
            let first = || {
                let bundles = document
                    .rules
                    .iter()
                    .map(|(BundleRule::Plain(k) | BundleRule::Pair(k, _))| *k);
                let valid = (0..document.schema.columns.len())
                    .chain(bundles)
                    .map(|k| document.key_names[k].as_str());
                IgnoredKey {
                    uses: 0,
                    first_place: source.place(*at),
                    suggestion: suggestion(key, valid),
                }
            };
            self.ignored_keys.entry(key.clone()).or_insert_with(first).uses += 1;
        }
    }
}

/// A depth-first walk over one entry. Each step changes `items`, descends, and puts it back.
struct Walk<'a, 'd> {
    expander: &'a mut Expander,
    consumer: &'a mut dyn Consumer,
    document: &'d Document,
    schema: usize,
    layout: usize,
    entry: Mark,
    items: Vec<Option<&'d Item>>,
    /// API names resolved on the way here.
    depth: usize,
}

impl<'d> Walk<'_, 'd> {
    fn bundles(&mut self) -> Result<(), Mistake> {
        for &rule in &self.document.rules {
            match rule {
                BundleRule::Plain(key) if let Some(list @ Item::List(bundles)) = self.items[key] => {
                    self.items[key] = None;
                    for bundle in bundles {
                        if let Item::Bundle(fields) = bundle {
                            self.overlay(fields)?;
                        }
                    }
                    self.items[key] = Some(list);
                    return Ok(());
                }
                BundleRule::Pair(key, partner) if let Some(Item::Pairs(pairs)) = self.items[key] => {
                    let saved = (self.items[key], self.items[partner]);
                    for (own, partners) in pairs {
                        (self.items[key], self.items[partner]) = (Some(own), Some(partners));
                        self.bundles()?;
                    }
                    (self.items[key], self.items[partner]) = saved;
                    return Ok(());
                }
                _ => {}
            }
        }
        self.lists(&self.pending_lists())
    }

    fn overlay(&mut self, fields: &'d Fields) -> Result<(), Mistake> {
        let saved: Vec<_> = fields
            .iter()
            .map(|(key, item)| self.items[*key].replace(item))
            .collect();
        self.bundles()?;
        fields
            .iter()
            .zip(saved)
            .for_each(|((key, _), item)| self.items[*key] = item);
        Ok(())
    }

    fn pending_lists(&self) -> Vec<Key> {
        let is_list = |key: &Key| matches!(self.items[*key], Some(Item::List(_)));
        self.document.expansion_order.iter().copied().filter(is_list).collect()
    }

    fn lists(&mut self, pending: &[Key]) -> Result<(), Mistake> {
        let Some(&key) = pending.first() else {
            return self.api_name();
        };
        let Some(list @ Item::List(elements)) = self.items[key] else {
            return self.lists(&pending[1..]);
        };
        for element in elements {
            self.items[key] = Some(element);
            if let Item::Pairs(_) = element {
                self.bundles()
            } else {
                self.lists(pending)
            }?;
        }
        self.items[key] = Some(list);
        Ok(())
    }

    fn api_name(&mut self) -> Result<(), Mistake> {
        let (document, key) = (self.document, self.document.api_name_key);
        let Some(item @ Item::Value(value)) = self.items[key] else {
            return match document.schema.slot(Field::Function).and_then(|slot| self.items[slot]) {
                Some(Item::Value(function)) => self.emit(function.word.clone().map_err(|mistake| *mistake)?),
                _ => Err(Mistake::new(self.entry, "this test gives `function` no value")),
            };
        };
        let (Scalar::Text(name), ..8) = (&value.scalar, self.depth) else {
            return Err(Mistake::new(value.at, "this does not lead to the name of a function"));
        };
        self.items[key] = None;
        self.depth += 1;
        match document.functions.get(name) {
            Some(fields) => self.overlay(fields)?,
            None => {
                let own_prefix = document
                    .schema
                    .library
                    .descriptor()
                    .api_name_prefix
                    .and_then(|prefix| name.rsplit_once(prefix));
                let function = self
                    .expander
                    .catalog
                    .strings
                    .intern(own_prefix.map_or(name, |(_, rest)| rest));
                self.emit(function)?;
            }
        }
        self.depth -= 1;
        self.items[key] = Some(item);
        Ok(())
    }

    fn emit(&mut self, function: u64) -> Result<(), Mistake> {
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
        let Some(Route { target, strides, tight }) = *routes[function as usize].get_or_insert_with(ask) else {
            return Ok(());
        };

        let expanded = Expanded {
            document: self.document,
            items: &self.items,
            function,
            strides,
            tight,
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

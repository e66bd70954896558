//! `explore`: puts random cases of the selected routines in place of the selected cases.

use std::collections::BTreeSet;

use xxhash_rust::xxh3::xxh3_64;

use super::derived::{Origin, Step};
use super::{Case, Plan, Target};
use crate::cases::explore::{Drawer, SEQUENCE_LENGTH};
use crate::routines::Body;

/// No drawn case is stored, so a plan of any length costs the same.
pub(super) struct Drawn {
    drawer: Drawer,
    /// The place in `Plan::targets` of each of the drawer's routines.
    targets: Vec<usize>,
    pub(super) count: usize,
}

impl Plan {
    /// With no `count` the plan's length is one round of the routines, and it has a case for every later number too.
    pub fn draw(&mut self, seed: u64, count: Option<usize>) {
        let can_run = |&target: &usize| {
            self.targets[target]
                .form()
                .is_some_and(|form| matches!(form.routine.body, Body::Run(_)))
        };
        let targets = BTreeSet::from_iter(self.cases.iter().map(|planned| planned.target as usize));
        let mut targets = Vec::from_iter(targets.into_iter().filter(can_run));
        targets.sort_by_key(|&target| self.targets[target].form);
        targets.dedup_by_key(|target| self.targets[*target].form);
        let forms = Vec::from_iter(targets.iter().filter_map(|&target| self.targets[target].form()));
        (self.cases, self.rejected, self.known_bugs, self.written_fields) = Default::default();
        self.predecessors.clear();
        self.steps.push(Step::Explore);
        let names = String::from_iter(
            forms
                .iter()
                .map(|form| format!("{} {},", form.routine.library, form.name)),
        );
        self.fingerprint = xxh3_64(names.as_bytes());
        if !forms.is_empty() {
            let count = count.unwrap_or(forms.len() * SEQUENCE_LENGTH);
            self.drawn = Some(Drawn {
                drawer: Drawer::new(&forms, seed, &mut self.catalog),
                targets,
                count,
            });
        }
    }

    pub fn is_drawn(&self) -> bool {
        self.drawn.is_some()
    }

    /// The routines that cases are drawn of.
    pub fn drawn_targets(&self) -> impl Iterator<Item = &Target> {
        self.drawn
            .iter()
            .flat_map(|drawn| &drawn.targets)
            .map(|&target| &self.targets[target])
    }

    /// So many cases in a row go to one shard.
    pub fn hand(&self) -> usize {
        if self.is_drawn() {
            SEQUENCE_LENGTH
        } else if self.has_sequences() {
            usize::MAX
        } else {
            1
        }
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        match self.drawn {
            Some(_) => name.rsplit_once(Origin::NUMBER_MARK)?.1.parse().ok(),
            None => (0..self.len()).find(|&index| self.case(index).name() == name),
        }
    }
}

impl Drawn {
    pub(super) fn target_of(&self, number: usize) -> usize {
        self.targets[self.drawer.routine_of(number)]
    }

    pub(super) fn case<'a>(&self, plan: &'a Plan, number: usize) -> Case<'a> {
        let record = self.drawer.record(&plan.catalog, number);
        let (packed, target) = (
            plan.catalog.packed(&record).into(),
            &plan.targets[self.target_of(number)],
        );
        let (place, origin) = ("explore", Some(&Origin::Drawn));
        Case {
            record,
            packed,
            target,
            place,
            given: None,
            origin,
            twin: number as u32,
            mark: "",
        }
    }
}

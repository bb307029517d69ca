//! A table that gives each run its domain and, where it is known, its label.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, ensure};
use telemine::transfer_detect::{Domain, Label, TransferError};

use super::curves::{Curves, some_of};
use crate::preparation::input::Input;

#[derive(Debug, PartialEq)]
pub(super) struct Entry {
    pub(super) run: String,
    domain: usize,
    label: Option<Label>,
}

pub(super) struct Labels {
    origin: String,
    /// As first spelled. Letter case does not tell domains apart.
    domains: Vec<String>,
    entries: Vec<Entry>,
}

impl Labels {
    pub(super) fn read(input: &Input, path: &Path) -> anyhow::Result<Self> {
        let table = input.table(path, &["run", "domain", "label"])?;
        let (runs, domains, labels) =
            (table.column("run")?, table.column("domain")?, table.column("label")?);
        let (mut names, mut entries) = (Vec::new(), Vec::new());
        let (mut known_domains, mut known_runs) = (HashMap::new(), HashMap::new());
        for row in 0..table.row_count() {
            let place = || table.place(row);
            let empty = |what: &str| format!("{}: the {what} is empty; fill it in", place());
            let run = runs.text(row).with_context(|| empty("run"))?.into_owned();
            let domain = domains.text(row).with_context(|| empty("domain"))?;
            let domain = *known_domains.entry(domain.to_lowercase()).or_insert_with(|| {
                names.push(domain.to_string());
                names.len() - 1
            });
            let label =
                labels.text(row).map(|text| text.parse()).transpose().with_context(place)?;
            let at = *known_runs.entry(run.clone()).or_insert(entries.len());
            let entry = Entry { run, domain, label };
            match entries.get(at) {
                None => entries.push(entry),
                Some(first) => ensure!(
                    *first == entry,
                    "{}: run {:?} is listed again with another domain or label; \
                     give each run its own name",
                    place(),
                    entry.run
                ),
            }
        }
        ensure!(!entries.is_empty(), "{} lists no runs; add a row for each", table.origin());
        Ok(Labels { origin: table.origin().into(), domains: names, entries })
    }

    pub(super) fn runs(&self) -> impl Iterator<Item = &str> + Clone {
        self.entries.iter().map(|entry| entry.run.as_str())
    }

    /// A domain's name as the file spells it.
    pub(super) fn domain(&self, name: &str) -> Result<&str, TransferError> {
        let wanted = name.trim().to_lowercase();
        let found = self.domains.iter().find(|domain| domain.to_lowercase() == wanted);
        let unknown =
            || TransferError::UnknownDomain { name: name.into(), known: self.domains.clone() };
        found.map(String::as_str).ok_or_else(unknown)
    }

    /// The runs of a domain whose label is empty.
    pub(super) fn unlabelled(&self, domain: &str) -> Vec<&str> {
        let open = |entry: &&Entry| entry.label.is_none() && self.domains[entry.domain] == domain;
        self.entries.iter().filter(open).map(|entry| entry.run.as_str()).collect()
    }

    /// The labelled runs of the `wanted` domains that have curves. Notes the runs that only one of
    /// the two files has.
    pub(super) fn labelled(
        &self,
        curves: &Curves,
        wanted: impl Fn(&str) -> bool,
    ) -> anyhow::Result<Vec<&Entry>> {
        let listed: HashSet<&str> = self.runs().collect();
        let (known, unlisted): (Vec<&str>, Vec<&str>) =
            curves.names().partition(|run| listed.contains(run));
        ensure!(
            !known.is_empty(),
            "no run of {} is in {}, which has runs such as {:?}; spell them the same way in both",
            curves.origin(),
            self.origin,
            self.entries[0].run
        );
        if !unlisted.is_empty() {
            note!(
                "note: not used or judged, as {} gives them no domain: runs {}",
                self.origin,
                some_of(&unlisted)
            );
        }
        let labelled =
            self.entries.iter().filter(|e| e.label.is_some() && wanted(&self.domains[e.domain]));
        let (present, absent): (Vec<_>, Vec<_>) =
            labelled.partition(|entry| curves.has(&entry.run));
        if !absent.is_empty() {
            let runs: Vec<&str> = absent.iter().map(|entry| entry.run.as_str()).collect();
            note!("note: labelled, but not in {}: runs {}", curves.origin(), some_of(&runs));
        }
        Ok(present)
    }

    /// Every domain, holding its runs among `labelled`.
    pub(super) fn domains(
        &self,
        curves: &Curves,
        labelled: &[&Entry],
    ) -> anyhow::Result<Vec<Domain>> {
        let mut domains: Vec<Domain> = self.domains.iter().map(Domain::new).collect();
        let names: Vec<&str> = labelled.iter().map(|entry| entry.run.as_str()).collect();
        for (entry, run) in labelled.iter().zip(curves.runs(&names)?) {
            if let Some(label) = entry.label {
                domains[entry.domain].push(run, label);
            }
        }
        Ok(domains)
    }
}

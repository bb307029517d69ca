//! Cutting each asset's time into stretches.

use std::collections::BTreeMap;
use std::sync::Arc;

use itemset_core::{Catalogue, Item, TransactionsBuilder};

use super::log::History;
use super::{EventLog, Grouped, Period, Span};
use crate::PrepError;
use crate::error::{listed, positive};
use crate::memory::Limit;
use crate::time::Grid;

const BASKETS: Limit = Limit::new(20_000_000, size_of::<Span>() + 16);
const LONGER: &str = "choose a longer period or step";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Cut {
    Cycles,
    Calendar(Period),
    Windows { width: f64, step: f64, origin: Option<f64> },
    QuietGap(f64),
}

/// A way to group each asset's events into baskets.
///
/// By default no event is lost, and a stretch with no event is an empty basket, which counts
/// towards support. At the ends of the log:
///
/// - The events before an asset's first maintenance make one partial cycle, and those after its
///   last make another. A partial cycle with no event gives no basket.
/// - Periods and windows run, for every asset, from the one that holds the log's first event to
///   the one that holds its last. Those that reach past either event are partial.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grouping {
    cut: Cut,
    partial: bool,
    empty: bool,
}

impl Grouping {
    const fn by(cut: Cut) -> Self {
        Grouping { cut, partial: true, empty: true }
    }

    /// Paper 3's: from one maintenance to the next. An event at the instant of maintenance belongs
    /// to the cycle that ends there.
    pub const fn cycles() -> Self {
        Grouping::by(Cut::Cycles)
    }

    /// By periods of the calendar.
    pub const fn calendar(period: Period) -> Self {
        Grouping::by(Cut::Calendar(period))
    }

    /// By windows of `width` seconds, each holding its start but not its end. They start at
    /// multiples of `step`, so they are fixed if that equals the width and slide if it is less.
    ///
    /// # Errors
    /// If either is not above zero, or the step is longer than the width.
    pub fn windows(width: f64, step: f64) -> Result<Self, PrepError> {
        if positive("the window", width)? < positive("the step", step)? {
            return Err(PrepError::setting(
                "the step",
                step,
                "no longer than the window, or events would be lost",
            ));
        }
        Ok(Grouping::by(Cut::Windows { width, step, origin: None }))
    }

    /// Like [`windows`](Self::windows), with the first one at `origin`. Earlier events are left
    /// out.
    ///
    /// # Errors
    /// As for [`windows`](Self::windows), and if the origin is not finite.
    pub fn windows_from(origin: f64, width: f64, step: f64) -> Result<Self, PrepError> {
        Grouping::windows(width, step)?;
        let origin = Some(origin)
            .filter(|origin| origin.is_finite())
            .ok_or_else(|| PrepError::setting("the origin", origin, "finite"))?;
        Ok(Grouping::by(Cut::Windows { width, step, origin: Some(origin) }))
    }

    /// By bursts: a basket ends when more than `seconds` pass without an event.
    ///
    /// # Errors
    /// If `seconds` is not above zero.
    pub fn quiet_gap(seconds: f64) -> Result<Self, PrepError> {
        Ok(Grouping::by(Cut::QuietGap(positive("the quiet gap", seconds)?)))
    }

    /// Sets whether partial stretches at the ends of the log give baskets (default true).
    #[must_use]
    pub const fn with_partial(self, partial: bool) -> Self {
        Grouping { partial, ..self }
    }

    /// Sets whether stretches with no event give baskets (default true).
    #[must_use]
    pub const fn with_empty(self, empty: bool) -> Self {
        Grouping { empty, ..self }
    }

    /// Groups a log.
    ///
    /// # Errors
    /// If cycles are asked of a log whose events have no maintenance, or calendar periods of times
    /// that are not dates, or there would be over 20 million baskets.
    pub fn apply(&self, log: &EventLog) -> Result<Grouped, PrepError> {
        let everyone = log.assets.get("").map_or(&[][..], |history| &history.maintenance);
        let is_asset = |(name, history): &(&String, &History)| {
            !history.events.is_empty() || (self.cut == Cut::Cycles && !name.is_empty())
        };
        let mut assets: Vec<(&String, &History)> = log.assets.iter().filter(is_asset).collect();
        assets.sort_by_cached_key(|&(name, _)| (name.parse::<u64>().ok(), name));
        if self.cut == Cut::Cycles && everyone.is_empty() {
            check_maintained(&assets)?;
        }
        if self.cut == Cut::Cycles {
            let cycles = everyone.len() as f64 * assets.len() as f64;
            BASKETS.admit("the cycles", cycles, "name the asset of each maintenance")?;
        }
        let (first, last) = log.span().unwrap_or((0.0, 0.0));
        let shared = self.shared_stretches(log, first, last, assets.len())?;

        let (names, recoded) = log.names.clone().sorted();
        let mut catalogue = Catalogue::new();
        let items: Vec<Item> = names.iter().map(|name| catalogue.intern(name)).collect();
        let mut builder = TransactionsBuilder::from_catalogue(catalogue);
        let (mut spans, mut partial, mut left_out) = (Vec::new(), 0, log.len());
        let (mut size, mut admitted) = (0, 0);
        for (asset, history) in assets {
            let mut events: Vec<(f64, Item)> =
                history.events.iter().map(|&(time, code)| (time, items[recoded[code]])).collect();
            events.sort_by(|a, b| a.0.total_cmp(&b.0));
            let own = self.own_stretches(&events, [&history.maintenance, everyone].concat());
            let (asset, mut window, mut covered) =
                (Arc::<str>::from(asset.as_str()), Window::over(&events), 0);
            for &(start, end) in own.iter().chain(&shared) {
                let is_open = start.is_infinite() || end.is_infinite();
                let is_partial = is_open || (!shared.is_empty() && (start < first || end > last));
                match self.cut {
                    Cut::Cycles => window.advance(|time| time <= start, |time| time <= end),
                    Cut::QuietGap(_) => window.advance(|time| time < start, |time| time <= end),
                    _ => window.advance(|time| time < start, |time| time < end),
                }
                if (is_partial && !self.partial)
                    || (window.counts.is_empty() && (is_open || !self.empty))
                {
                    continue;
                }
                size += window.counts.len();
                if size > admitted {
                    admitted = size
                        + Limit::ITEMS.admit("the items in all baskets", size as f64, LONGER)? / 8;
                }
                builder.push(&window.counts.keys().copied().collect::<Vec<_>>(), 1)?;
                spans.push(Span { asset: asset.clone(), start, end });
                partial += usize::from(is_partial);
                left_out -= window.end - window.start.max(covered);
                covered = window.end;
            }
        }
        Ok(Grouped { transactions: builder.build(), spans, partial, left_out })
    }

    /// The stretches that depend on the asset.
    fn own_stretches(&self, events: &[(f64, Item)], mut maintenance: Vec<f64>) -> Vec<(f64, f64)> {
        match self.cut {
            Cut::Cycles => {
                maintenance.extend([f64::NEG_INFINITY, f64::INFINITY]);
                maintenance.sort_by(f64::total_cmp);
                maintenance.dedup();
                maintenance.windows(2).map(|pair| (pair[0], pair[1])).collect()
            }
            Cut::QuietGap(gap) => {
                // 0.4 - 0.1 is just above 0.3.
                let bursts = events
                    .chunk_by(|a, b| b.0 - a.0 <= gap + f64::EPSILON * a.0.abs().max(b.0.abs()));
                bursts.map(|burst| (burst[0].0, burst[burst.len() - 1].0)).collect()
            }
            Cut::Calendar(_) | Cut::Windows { .. } => Vec::new(),
        }
    }

    /// The stretches that all assets have, for events from `first` to `last`.
    fn shared_stretches(
        &self,
        log: &EventLog,
        first: f64,
        last: f64,
        assets: usize,
    ) -> Result<Vec<(f64, f64)>, PrepError> {
        let offset = log.notation().offset().unwrap_or(0.0);
        let check = |count: f64| BASKETS.admit("the baskets", count * assets as f64, LONGER);
        match self.cut {
            Cut::Calendar(period) if assets > 0 => {
                let expected = "a date; for plain numbers use windows, or --time-unit serial \
                    for a spreadsheet's dates";
                let not_a_date = |time| {
                    PrepError::setting("an event's time", log.notation().format(time), expected)
                };
                let is_dated = log.notation().has_dates() || first >= 1e8;
                let mut starts = period
                    .starts(first + offset)
                    .filter(|_| is_dated)
                    .ok_or_else(|| not_a_date(first))?
                    .map(|start| start - offset);
                let (mut stretches, mut start) = (Vec::new(), starts.next().unwrap_or(first));
                while start <= last {
                    let end = starts.next().ok_or_else(|| not_a_date(last))?;
                    if stretches.is_empty() {
                        check((last - first) / (end - start))?;
                    }
                    stretches.push((std::mem::replace(&mut start, end), end));
                }
                Ok(stretches)
            }
            Cut::Windows { width, step, origin } if assets > 0 => {
                let grid = Grid { start: origin.unwrap_or(-offset), step };
                let from = if origin.is_some() { 0.0 } else { grid.floor(first) };
                let count = check(grid.floor(last) - from + 1.0)? / assets;
                let steps = width / step;
                let steps =
                    if (steps - steps.round()).abs() < 1e-9 { steps.round() } else { steps };
                Ok((0..count)
                    .map(|index| from + index as f64)
                    .map(|index| (grid.time(index), grid.time(index + steps)))
                    .collect())
            }
            _ => Ok(Vec::new()),
        }
    }
}

/// Cycles need an asset that has both events and maintenance.
fn check_maintained(assets: &[(&String, &History)]) -> Result<(), PrepError> {
    if assets
        .iter()
        .any(|(_, history)| !history.events.is_empty() && !history.maintenance.is_empty())
    {
        return Ok(());
    }
    let with = |has: fn(&History) -> bool| {
        let names = listed(
            assets.iter().filter(|asset| has(asset.1)).map(|asset| format!("{:?}", asset.0)),
            3,
        );
        if names.is_empty() { "no asset".into() } else { names }
    };
    Err(PrepError::NoMaintenance {
        events: with(|history| !history.events.is_empty()),
        maintenance: with(|history| !history.maintenance.is_empty()),
    })
}

/// The events from `start` to `end`, which only move forward, and how often each item is among
/// them.
struct Window<'a> {
    events: &'a [(f64, Item)],
    start: usize,
    end: usize,
    counts: BTreeMap<Item, usize>,
}

impl<'a> Window<'a> {
    fn over(events: &'a [(f64, Item)]) -> Self {
        Window { events, start: 0, end: 0, counts: BTreeMap::new() }
    }

    fn advance(&mut self, has_left: impl Fn(f64) -> bool, has_come: impl Fn(f64) -> bool) {
        for (_, item) in self.events[self.end..].iter().take_while(|event| has_come(event.0)) {
            *self.counts.entry(*item).or_default() += 1;
            self.end += 1;
        }
        for (_, item) in
            self.events[self.start..self.end].iter().take_while(|event| has_left(event.0))
        {
            match self.counts.get_mut(item) {
                Some(count @ 2..) => *count -= 1,
                _ => drop(self.counts.remove(item)),
            }
            self.start += 1;
        }
    }
}

//! Confidence against support: the first rules singly, and all the others as a shade.

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;

use rule_metrics::{Rule, RuleError, RuleSearch, RuleSet};

use crate::report::Plot;
use crate::report::draw::colour::{GRID, INK, share, viridis};
use crate::report::draw::{
    Area, Canvas, Font, Key, Mark, Path, Pen, Scale, Symbol, ValueAxis, WIDTH, extent, text,
};

const MOST_READ: u64 = 10_000_000;
const MOST_POINTS: usize = 100;
const MOST_NUMBERED: usize = 30;
const RADIUS: f64 = 6.0;
const CELL: f64 = 6.0;
/// For 1, 10, 100 and 1,000 rules or more in a cell.
const SHADES: [(&str, &str); 4] =
    [("#d3d9e0", "1"), ("#b1bac5", "10"), ("#8793a1", "100"), ("#5a6675", "1,000 or more rules")];

/// How many rules there are at each support and confidence. Both are rounded, which bounds it.
#[derive(Debug, Clone, Default)]
pub(super) struct Cloud {
    cells: HashMap<[u32; 2], u64>,
    rules: u64,
    is_partial: bool,
}

impl Cloud {
    /// The bits of an `f32` that are dropped, leaving a relative step of 1 in 1,024.
    const DROPPED: u32 = 13;

    fn add(&mut self, rule: Rule<'_>) {
        let point = [rule.support(), rule.confidence()];
        let key = point.map(|value| ((value as f32).to_bits() >> (Self::DROPPED - 1)).div_ceil(2));
        *self.cells.entry(key).or_default() += 1;
        self.rules += 1;
    }

    pub(super) fn of_search(search: &RuleSearch<'_>) -> Result<Self, RuleError> {
        let mut cloud = Cloud::default();
        let flow = search.for_each(|rule| {
            if cloud.rules == MOST_READ {
                return ControlFlow::Break(());
            }
            cloud.add(rule);
            ControlFlow::Continue(())
        })?;
        Ok(Cloud { is_partial: flow.is_break(), ..cloud })
    }

    fn points(&self) -> impl Iterator<Item = ([f64; 2], u64)> {
        let value = |key: u32| f64::from(f32::from_bits(key << Self::DROPPED));
        let points = self.cells.iter().map(move |(key, &rules)| (key.map(value), rules));
        points.filter(|(point, _)| point.iter().all(|value| value.is_finite()))
    }

    fn draw(&self, canvas: &mut Canvas, x: &Scale, y: &Scale) {
        let mut cells: BTreeMap<[i32; 2], u64> = BTreeMap::new();
        for ([support, confidence], rules) in self.points() {
            let cell = [x.at(support), y.at(confidence)].map(|pixels| (pixels / CELL) as i32);
            *cells.entry(cell).or_default() += rules;
        }
        let mut shades = SHADES.map(|_| Path::default());
        for (cell, rules) in cells {
            let [left, top] = cell.map(|at| f64::from(at) * CELL);
            let shade = (rules.ilog10() as usize).min(SHADES.len() - 1);
            shades[shade].add_closed(Area::new(left, top, CELL, CELL).corners());
        }
        shades.iter().zip(SHADES).for_each(|(path, (colour, _))| canvas.fill(path, colour));
    }
}

pub(super) fn plot(rules: &RuleSet, background: Option<&Cloud>) -> Plot {
    const TITLE: &str = "Confidence against support";
    let first = rules.iter().take(MOST_POINTS).enumerate();
    let first: Vec<_> = first.filter(|(_, rule)| rule.confidence().is_finite()).collect();
    if first.is_empty() {
        return Plot::empty(TITLE, "There are no rules to place.");
    }
    let mut own = Cloud::default();
    let is_needed = background.is_none() && rules.len() > MOST_POINTS;
    rules.iter().take_while(|_| is_needed).for_each(|rule| own.add(rule));
    let cloud = background.filter(|cloud| cloud.rules > first.len() as u64).unwrap_or(&own);

    let mut canvas = Canvas::default();
    let lifts = extent(first.iter().map(|(_, rule)| rule.lift()));
    let top = canvas.colour_bar(0.0, "lift", lifts, viridis);
    let shades = SHADES.map(|(colour, rules)| (Key::Patch(colour), rules));
    let top = canvas.legend(top, shades.into_iter().filter(|_| cloud.rules > 0)) + 8.0;
    let points = || {
        let first = first.iter().map(|(_, rule)| [rule.support(), rule.confidence()]);
        first.chain(cloud.points().map(|(point, _)| point))
    };
    let [supports, confidences] = [0, 1].map(|axis| extent(points().map(|point| point[axis])));
    let y = ValueAxis::new(confidences, None, top + 16.0, top + 384.0).within(0.0..=1.0);
    let area = Area { left: y.width() + 20.0, top, right: WIDTH - 6.0, bottom: top + 400.0 };
    let x = Scale::new(supports, area.left, area.right).padded(30.0);
    let mut ticks = x.ticks_across();
    ticks.retain(|(pixel, _)| (x.at(0.0)..=x.at(1.0)).contains(pixel));
    y.draw(&mut canvas, area);
    canvas.uprights(area, ticks.iter().map(|tick| tick.0), Pen::new(GRID, 1.0));
    canvas.side_name(6.0, area, "confidence");
    cloud.draw(&mut canvas, &x, &y.scale);

    let place = |rule: &Rule<'_>| (x.at(rule.support()), y.scale.at(rule.confidence()));
    for (at, rule) in first.iter().rev() {
        let colour = viridis(share(rule.lift(), lifts));
        let [support, confidence, lift] =
            [rule.support(), rule.confidence(), rule.lift()].map(text::number);
        let tip = format!("support {support}, confidence {confidence}, lift {lift}");
        canvas.with_tip(&format!("{}. {rule}\n{tip}", at + 1), |canvas| {
            canvas.marks([place(rule)], Mark::new(Symbol::Circle, &colour, RADIUS));
        });
    }
    number(&mut canvas, area, first.iter().map(|(at, rule)| (at + 1, place(rule))).collect());
    let height = canvas.bottom_axis(area, &ticks, "support");

    let plot = Plot::new(TITLE, canvas, height).with_caption(
        "A dot is a rule of the table, and the first 30 are numbered where there is room. Rules to \
         the right are common, rules near the top are reliable, and dark ones say the most beyond \
         chance. Rest the pointer on a dot for its rule.",
    );
    let (dots, shaded) = (text::counted(first.len(), "rule"), text::count(cloud.rules));
    match (cloud.rules, cloud.is_partial) {
        (0, _) => plot,
        (_, false) => plot.with_remark(format!("The dots are {dots}, of the {shaded} in grey.")),
        (_, true) => plot.with_remark(format!(
            "The dots are {dots}. Grey shows only the first {shaded} that the search comes to."
        )),
    }
}

/// Numbers the dots, wherever that covers no other. Dots that hide each other share a label.
fn number(canvas: &mut Canvas, area: Area, dots: Vec<(usize, (f64, f64))>) {
    let around = |&(_, (x, y)): &(usize, (f64, f64))| Area::new(x - 5.0, y - 5.0, 10.0, 10.0);
    let mut taken: Vec<Area> = dots.iter().map(around).collect();
    let mut groups: Vec<((f64, f64), Vec<String>)> = Vec::new();
    for &(rank, (x, y)) in dots.iter().take(MOST_NUMBERED) {
        match groups.iter_mut().find(|(at, _)| (at.0 - x).hypot(at.1 - y) < RADIUS) {
            Some((_, ranks)) => ranks.push(rank.to_string()),
            None => groups.push(((x, y), vec![rank.to_string()])),
        }
    }
    let font = Font::SMALL.in_colour(INK).centred().within(120.0);
    for ((x, y), ranks) in groups {
        let label = ranks.join(", ");
        let half = text::width(&label, font.size).min(120.0) / 2.0 + 1.0;
        let (across, down) = (half + RADIUS + 1.0, RADIUS + 8.0);
        let sides = [(0.0, -down), (across, 0.0), (-across, 0.0), (0.0, down)];
        let corners = [(across, -down), (-across, -down), (across, down), (-across, down)];
        let mut places = sides
            .into_iter()
            .chain(corners)
            .map(|(across, down)| Area::new(x + across - half, y + down - 7.0, 2.0 * half, 14.0));
        let is_free = |place: &Area| {
            (area.left <= place.left && place.right <= WIDTH)
                && !taken.iter().any(|other| other.overlaps(place))
        };
        if let Some(place) = places.find(is_free) {
            canvas.text(place.centre(), &label, font);
            taken.push(place);
        }
    }
}

//! The network of items, on two facing arcs. Each has a row of its own, so names never collide.

use std::collections::{HashMap, HashSet};

use rule_metrics::{Centrality, RuleNetwork, RuleSet};

use crate::report::Plot;
use crate::report::draw::colour::{BLUE, GREEN, ORANGE, blues, share};
use crate::report::draw::{Canvas, Font, Key, Mark, Path, Pen, Symbol, WIDTH, extent, text};

const MOST_ITEMS: usize = 40;
const MOST_RULES: usize = 100;
const HALF_WIDTH: f64 = 220.0;
const ROLES: [(Symbol, &str, &str); 3] = [
    (Symbol::Circle, BLUE, "only in the “if” of rules"),
    (Symbol::Square, ORANGE, "only in the “then”"),
    (Symbol::Diamond, GREEN, "in both"),
];

type Point = (f64, f64);
type Edge<'a> = (&'a str, &'a str, f64);

pub(super) fn plot(rules: &RuleSet) -> Plot {
    const TITLE: &str = "Items that lead to other items";
    let mut items = HashSet::new();
    let fitting = rules.iter().take(MOST_RULES).take_while(|rule| {
        items.extend(rule.items().iter().copied());
        items.len() <= MOST_ITEMS
    });
    let (fitting, mut seen) = (fitting.count(), 0);
    let first = rules.filter(|_| {
        seen += 1;
        seen <= fitting
    });
    if first.is_empty() {
        return Plot::empty(TITLE, "There is no rule of 40 items or fewer to start from.");
    }
    let network = RuleNetwork::new(&first);
    let mut edges: Vec<Edge<'_>> = network.edges().collect();
    edges.sort_by(|a, b| a.2.total_cmp(&b.2));
    let degrees = network.ranked_items(Centrality::Degree);

    let mut canvas = Canvas::default();
    let keys =
        ROLES.map(|(symbol, colour, name)| (Key::Mark(Mark::new(symbol, colour, 5.0)), name));
    let top = canvas.legend(0.0, keys);
    let confidences = extent(edges.iter().map(|edge| edge.2));
    let top = canvas.colour_bar(top, "confidence", confidences, blues) + 16.0;
    let order = neighbours_together(&degrees, &edges);
    let rows = order.len().div_ceil(2);
    let pitch = (380.0 / rows as f64).clamp(28.0, 70.0);
    let centre = (WIDTH / 2.0, top + pitch * rows as f64 / 2.0);
    let place = |at: usize| {
        // Down the left arc, then up the right.
        let (side, row) = if at < rows { (-1.0, at) } else { (1.0, 2 * rows - 1 - at) };
        let down = (2 * row + 1) as f64 / rows as f64 - 1.0;
        let across = side * HALF_WIDTH * (1.0 - 0.85 * down * down).sqrt();
        (centre.0 + across, centre.1 + down * pitch * rows as f64 / 2.0)
    };
    let most = extent(degrees.iter().map(|item| item.1)).1;
    let node = |&(item, degree): &(&'_ str, f64)| {
        let at = order.iter().position(|own| *own == item).unwrap_or_default();
        (place(at), 3.0 + 6.0 * share(degree, (0.0, most)).sqrt())
    };
    let nodes: HashMap<&str, (Point, f64)> = degrees.iter().map(|own| (own.0, node(own))).collect();

    for &(from, to, confidence) in &edges {
        let colour = blues(share(confidence, confidences));
        canvas.with_tip(&format!("{from} → {to}: {}", text::number(confidence)), |canvas| {
            arrow(canvas, nodes[from].0, nodes[to], centre, &colour);
        });
    }
    for &item in &order {
        let ((x, y), radius) = nodes[item];
        let leads = edges.iter().any(|edge| edge.0 == item);
        let follows = edges.iter().any(|edge| edge.1 == item);
        let (symbol, colour, _) = ROLES[usize::from(follows) + usize::from(leads && follows)];
        canvas.marks([(x, y)], Mark::new(symbol, colour, radius));
        match x < centre.0 {
            true => canvas.text((x - 16.0, y), item, Font::LABEL.ending().within(x - 16.0)),
            false => canvas.text((x + 16.0, y), item, Font::LABEL.within(WIDTH - x - 16.0)),
        }
    }
    Plot::new(TITLE, canvas, top + pitch * rows as f64)
        .with_omission(first.len(), rules.len(), "rules, the first")
        .with_caption(
            "An arrow goes from each item in a rule's “if” to each in its “then”, shaded by \
             the best confidence of such a rule. An item with more arrows is larger.",
        )
}

/// The items in depth-first order from the best connected, which keeps most arrows short.
fn neighbours_together<'a>(by_degree: &[(&'a str, f64)], edges: &[Edge<'a>]) -> Vec<&'a str> {
    let mut order = Vec::new();
    let mut waiting: Vec<&str> = by_degree.iter().rev().map(|item| item.0).collect();
    while let Some(item) = waiting.pop() {
        if !order.contains(&item) {
            order.push(item);
            let joins = |&other: &&str| {
                edges.iter().any(|e| (e.0, e.1) == (item, other) || (e.1, e.0) == (item, other))
            };
            waiting.extend(by_degree.iter().map(|other| other.0).filter(joins));
        }
    }
    order
}

/// An arrow that bends towards the `centre`, and a little to its right to clear one coming back.
fn arrow(
    canvas: &mut Canvas,
    from: Point,
    (to, radius): (Point, f64),
    centre: Point,
    colour: &str,
) {
    const STEPS: u32 = 16;
    let between = |a: Point, b: Point, t: f64| (a.0 + (b.0 - a.0) * t, a.1 + (b.1 - a.1) * t);
    let direction = |a: Point, b: Point| {
        let length = (b.0 - a.0).hypot(b.1 - a.1).max(1e-9);
        ((b.0 - a.0) / length, (b.1 - a.1) / length)
    };
    let moved = |at: Point, way: Point, ahead: f64, right: f64| {
        (at.0 + way.0 * ahead - way.1 * right, at.1 + way.1 * ahead + way.0 * right)
    };
    let (middle, length) = (between(from, to, 0.5), (to.0 - from.0).hypot(to.1 - from.1));
    let pull = (0.7 * length / (centre.0 - middle.0).hypot(centre.1 - middle.1)).min(0.6);
    let bend =
        moved(between(middle, centre, pull), direction(from, to), 0.0, (length / 5.0).min(20.0));
    let way = direction(bend, to);
    let (tip, neck) = (moved(to, way, -radius - 4.0, 0.0), moved(to, way, -radius - 13.0, 0.0));
    let point = |step: u32| {
        let t = f64::from(step) / f64::from(STEPS);
        between(between(from, bend, t), between(bend, neck, t), t)
    };
    canvas.stroke(&Path::through((0..=STEPS).map(point)), Pen::new(colour, 1.5).faded(0.85));
    let head = [tip, moved(neck, way, 0.0, 3.8), moved(neck, way, 0.0, -3.8)];
    canvas.fill(&Path::through(head), colour);
}

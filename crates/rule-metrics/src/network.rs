//! Rules as a network of items, ranked by centrality.

use std::collections::BTreeMap;
use std::io::{self, Write};

use itemset_core::Item;

use crate::{Rule, RuleSet};

/// A way to say how central an item is in a [`RuleNetwork`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Centrality {
    /// The edges into and out of the item, over the number of other items. From 0 to 2.
    Degree,
    /// The inverse of the mean number of steps from the items that can reach it, times their share
    /// of the other items. From 0 to 1.
    Closeness,
    /// The share of shortest paths between other items that pass through it. From 0 to 1.
    Betweenness,
    /// PageRank with damping 0.85, following edges in proportion to their confidence. The values
    /// sum to 1.
    PageRank,
}

/// A directed graph with a node for each item in some rules, and an edge from each item of an
/// antecedent to each item of its consequent. An edge has the best confidence of its rules.
///
/// ```
/// # use itemset_core::{Miner, Query, Transactions};
/// # use rule_metrics::{Centrality, RuleNetwork, RuleQuery, RuleSearch};
/// let faults = Transactions::from_labels([["arc", "trip"], ["ice", "trip"]]);
/// let found = fptree::FpGrowth::new().collect(&faults, &Query::min_count(1)?)?;
/// let rules = RuleSearch::new(&faults, &found, &RuleQuery::min_confidence(1.0)?)?.collect()?;
/// let network = RuleNetwork::new(&rules);
/// assert_eq!(network.ranked_items(Centrality::Degree), [("trip", 1.0), ("arc", 0.5), ("ice", 0.5)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct RuleNetwork<'a> {
    rules: &'a RuleSet,
    /// Ascending.
    nodes: Vec<Item>,
    /// For each node, the nodes that it leads to and with what confidence.
    edges: Vec<Vec<(usize, f64)>>,
}

impl<'a> RuleNetwork<'a> {
    /// The network of `rules`.
    pub fn new(rules: &'a RuleSet) -> Self {
        let mut best: BTreeMap<(Item, Item), f64> = BTreeMap::new();
        for rule in rules.iter() {
            for &from in rule.antecedent() {
                for &to in rule.consequent() {
                    let confidence = best.entry((from, to)).or_default();
                    *confidence = confidence.max(rule.confidence());
                }
            }
        }
        let mut nodes: Vec<Item> = best.keys().flat_map(|&(from, to)| [from, to]).collect();
        nodes.sort_unstable();
        nodes.dedup();
        let mut network = Self { rules, edges: vec![Vec::new(); nodes.len()], nodes };
        for ((from, to), confidence) in best {
            let (from, to) = (network.node(from), network.node(to));
            network.edges[from].push((to, confidence));
        }
        network
    }

    fn node(&self, item: Item) -> usize {
        self.nodes.partition_point(|&node| node < item)
    }

    fn label(&self, node: usize) -> &'a str {
        self.rules.catalogue().label(self.nodes[node])
    }

    /// Every edge, as the labels of its ends and its confidence.
    pub fn edges(&self) -> impl Iterator<Item = (&'a str, &'a str, f64)> {
        self.edges.iter().enumerate().flat_map(move |(from, edges)| {
            edges
                .iter()
                .map(move |&(to, confidence)| (self.label(from), self.label(to), confidence))
        })
    }

    /// Each item's label and centrality, the most central first.
    pub fn ranked_items(&self, centrality: Centrality) -> Vec<(&'a str, f64)> {
        let values = self.centralities(centrality).into_iter().enumerate();
        descending(values.map(|(node, value)| (self.label(node), value)))
    }

    /// Each rule with the mean centrality of its items, the most central first.
    pub fn ranked_rules(&self, centrality: Centrality) -> Vec<(Rule<'a>, f64)> {
        let values = self.centralities(centrality);
        descending(self.rules.iter().map(|rule| {
            let total: f64 = rule.items().iter().map(|&item| values[self.node(item)]).sum();
            (rule, total / rule.items().len() as f64)
        }))
    }

    fn centralities(&self, centrality: Centrality) -> Vec<f64> {
        match centrality {
            Centrality::Degree => self.degrees(),
            Centrality::Closeness => self.path_centralities().0,
            Centrality::Betweenness => self.path_centralities().1,
            Centrality::PageRank => self.page_ranks(),
        }
    }

    fn degrees(&self) -> Vec<f64> {
        let mut degrees: Vec<usize> = self.edges.iter().map(Vec::len).collect();
        self.edges.iter().flatten().for_each(|&(to, _)| degrees[to] += 1);
        degrees.iter().map(|&degree| degree as f64 / (degrees.len() - 1) as f64).collect()
    }

    /// Closeness and betweenness, from one breadth-first search per node (Brandes' algorithm).
    fn path_centralities(&self) -> (Vec<f64>, Vec<f64>) {
        const UNSEEN: usize = usize::MAX;
        let len = self.nodes.len();
        let (mut reached_by, mut total_steps) = (vec![0.0; len], vec![0.0; len]);
        let (mut steps, mut paths) = (vec![UNSEEN; len], vec![0.0; len]);
        let (mut through, mut between) = (vec![0.0; len], vec![0.0; len]);
        for source in 0..len {
            let (mut order, mut next) = (vec![source], 0);
            (steps[source], paths[source]) = (0, 1.0);
            while let Some(&from) = order.get(next) {
                next += 1;
                for &(to, _) in &self.edges[from] {
                    if steps[to] == UNSEEN {
                        (steps[to], paths[to]) = (steps[from] + 1, 0.0);
                        order.push(to);
                    }
                    if steps[to] == steps[from] + 1 {
                        paths[to] += paths[from];
                    }
                }
            }
            for &node in order[1..].iter().rev() {
                let onward =
                    self.edges[node].iter().filter(|edge| steps[edge.0] == steps[node] + 1);
                let share = |&(to, _): &(usize, f64)| paths[node] / paths[to] * (1.0 + through[to]);
                through[node] = onward.map(share).sum();
                between[node] += through[node];
                reached_by[node] += 1.0;
                total_steps[node] += steps[node] as f64;
            }
            order.iter().for_each(|&node| steps[node] = UNSEEN);
        }
        let others = len as f64 - 1.0;
        let close = |(&by, &steps): (&f64, &f64)| by * by / (steps * others).max(1.0);
        let pairs = (others * (others - 1.0)).max(1.0);
        (
            reached_by.iter().zip(&total_steps).map(close).collect(),
            between.iter().map(|paths| paths / pairs).collect(),
        )
    }

    fn page_ranks(&self) -> Vec<f64> {
        const DAMPING: f64 = 0.85;
        let len = self.nodes.len();
        let mut ranks = vec![1.0 / len as f64; len];
        // Each round shrinks the error by the damping factor, and 0.85^200 is below 1e-14.
        for _ in 0..200 {
            let mut next = vec![0.0; len];
            for (edges, rank) in self.edges.iter().zip(&ranks) {
                let total = edges.iter().map(|edge| edge.1).sum::<f64>().max(f64::MIN_POSITIVE);
                edges
                    .iter()
                    .for_each(|&(to, weight)| next[to] += DAMPING * rank * (weight / total));
            }
            let spread = (1.0 - next.iter().sum::<f64>()) / len as f64;
            ranks = next.iter().map(|rank| rank + spread).collect();
        }
        ranks
    }

    /// Writes the network in Graphviz's DOT language, with each edge's confidence as its label.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_dot(&self, mut to: impl Write) -> io::Result<()> {
        writeln!(to, "digraph rules {{\n  rankdir=LR;\n  node [shape=box];")?;
        for node in 0..self.nodes.len() {
            // Graphviz reads both backslash sequences and HTML entities in a label.
            let label = self.label(node).replace('\\', "\\\\").replace('"', "\\\"");
            let label = label.replace('&', "&amp;").replace(char::is_control, " ");
            writeln!(to, "  n{node} [label=\"{label}\"];")?;
        }
        for (from, edges) in self.edges.iter().enumerate() {
            for (target, confidence) in edges {
                writeln!(to, "  n{from} -> n{target} [label=\"{confidence:.2}\"];")?;
            }
        }
        writeln!(to, "}}")
    }
}

fn descending<T>(scored: impl Iterator<Item = (T, f64)>) -> Vec<(T, f64)> {
    let mut scored: Vec<(T, f64)> = scored.collect();
    scored.sort_by(|left, right| right.1.total_cmp(&left.1));
    scored
}

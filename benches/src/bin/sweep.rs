//! The libraries' side of `peers/sweep.py`: times each crate's main calls on the inputs in a folder,
//! and prints the names and seconds as JSON.

use std::error::Error;
use std::fs::File;
use std::path::PathBuf;

use telemine::Auto;
use telemine::apriori_bitmatrix::{Apriori, DepthFirst};
use telemine::fptree::FpGrowth;
use telemine::itemset_core::{Miner, Query, fimi};
use telemine::rule_metrics::{Ranker, RuleQuery, RuleSearch};
use telemine::telemetry_prep::baskets::Itemiser;
use telemine::telemetry_prep::read::Reader;
use telemine::transfer_detect::{Curve, CurveDetector, Domain, Judge, Label, Run, Task};
use telemine::transition_assoc::Associator;
use telemine_benches::best_time;

type Outcome<T> = Result<T, Box<dyn Error>>;

struct Sweep {
    folder: PathBuf,
    times: Vec<(&'static str, f64)>,
}

impl Sweep {
    fn time<T, E>(
        &mut self,
        name: &'static str,
        work: impl FnMut() -> Result<T, E>,
    ) -> Result<T, E> {
        let (seconds, result) = best_time(work);
        self.times.push((name, seconds));
        result
    }

    fn mining(&mut self, [sparse_support, dense_support]: [f64; 2]) -> Outcome<()> {
        let [sparse, dense] = ["sparse.dat", "dense.dat"].map(|name| self.folder.join(name));
        let dense = self.time("itemset-core: read", || fimi::read(File::open(&dense)?))?;
        let query = Query::min_support(dense_support)?;
        self.time("fptree: collect", || FpGrowth::new().collect(&dense, &query))?;
        self.time("apriori-bitmatrix: depth-first", || DepthFirst::new().collect(&dense, &query))?;
        self.time("apriori-bitmatrix: Apriori", || Apriori::new().collect(&dense, &query))?;

        let (sparse, query) =
            (fimi::read(File::open(sparse)?)?, Query::min_support(sparse_support)?);
        let itemsets =
            self.time("telemine: Auto, sparse", || Auto::new().collect(&sparse, &query))?;
        let (query, ranker) = (RuleQuery::min_confidence(0.8)?, Ranker::default().with_top(20));
        self.time("rule-metrics: rank", || {
            RuleSearch::new(&sparse, &itemsets, &query)?.rank(&ranker)
        })?;
        Ok(())
    }

    fn recordings(&mut self) -> Outcome<()> {
        let (reader, path) = (Reader::default(), self.folder.join("long.csv"));
        let recording = self.time("telemetry-prep: read", || reader.recording(&path))?.into_inner();
        let table = reader.table(self.folder.join("table.csv"))?.into_inner();
        self.time("telemetry-prep: baskets", || Itemiser::default().fit(&table)?.apply(&table))?;

        let log =
            reader.commands(self.folder.join("long_commands.csv"), recording.clock())?.into_inner();
        let associate = || Associator::default().associate(&recording, &log);
        let model = self.time("transition-assoc: associate", associate)?.model();
        self.time("transition-assoc: check", || model.check(&recording, &log))?;
        Ok(())
    }

    /// The labels are those that `sweep_inputs.curves` gives.
    fn curves(&mut self) -> Outcome<()> {
        let table = Reader::default().table(self.folder.join("runs.csv"))?.into_inner();
        let [names, times, parameters @ ..] = table.columns() else { return Err("no runs".into()) };
        let samples = names.values().iter().take_while(|&&name| name == 0.0).count();
        let (mut new, mut old, mut unlabelled) =
            (Domain::new("new"), Domain::new("old"), Vec::new());
        for index in 0..table.row_count() / samples {
            let curves = parameters.iter().map(|column| {
                Curve::sampled(times.values()[1], &column.values()[index * samples..][..samples])
            });
            let run = Run::new(curves.collect::<Result<Vec<_>, _>>()?)?;
            let label = if index / 3 % 4 == 0 { Label::Abnormal } else { Label::Normal };
            match index % 3 {
                0 if index >= 36 => unlabelled.push(run),
                0 => new.push(run, label),
                _ => old.push(run, label),
            }
        }
        let task = Task::new(new).with_source(old);
        let model = self.time("transfer-detect: fit", || CurveDetector::default().fit(&task))?;
        self.time("transfer-detect: judge", || {
            model.judge_all(&unlabelled).into_iter().collect::<Result<Vec<_>, _>>()
        })?;
        Ok(())
    }
}

fn main() -> Outcome<()> {
    let [_, folder, sparse, dense] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: sweep FOLDER SPARSE_SUPPORT DENSE_SUPPORT".into());
    };
    let mut sweep = Sweep { folder: folder.into(), times: Vec::new() };
    sweep.mining([sparse.parse()?, dense.parse()?])?;
    sweep.recordings()?;
    sweep.curves()?;
    println!("{}", serde_json::json!(sweep.times));
    Ok(())
}

//! TrAdaBoost.

use crate::classify::{Classifier, Samples, Scorer};
use crate::{TransferError, ensure};

const ROUNDS: usize = 20;

/// Boosts on samples whose last `targets` are the target's. Returns the later half of the rounds,
/// with votes that sum to 1.
pub(super) fn boost<C: Classifier>(
    classifier: &C,
    mut samples: Samples,
    targets: usize,
) -> Result<Vec<(f64, C::Model)>, TransferError> {
    let count = samples.labels().len();
    let sources = count - targets;
    let fade = 1.0 / (1.0 + (2.0 * (sources as f64).ln() / ROUNDS as f64).sqrt());
    let mut voters = Vec::new();
    for round in 0..ROUNDS {
        let model = classifier.fit(&samples)?;
        let judged = model.predict(samples.features())?;
        ensure::count("scores, one for each row", count, judged.len())?;
        let wrong = |row: &usize| judged[*row] != samples.labels()[*row];
        let mut weights = samples.weights().to_vec();
        let missed: f64 = (sources..count).filter(wrong).map(|row| weights[row]).sum();
        let total = weights[sources..].iter().sum::<f64>().max(f64::MIN_POSITIVE);
        // With a dozen samples an error of 0, or of a half, is common and must not end the rounds.
        let error = (missed / total).clamp(0.01, 0.49);
        let odds = (1.0 - error) / error;
        for row in (0..count).filter(wrong) {
            weights[row] *= if row < sources { fade } else { odds };
        }
        let scale = count as f64 / weights.iter().sum::<f64>();
        weights.iter_mut().for_each(|weight| *weight *= scale);
        samples = samples.with_weights(&weights)?;
        if round >= ROUNDS / 2 {
            voters.push((odds.ln(), model));
        }
    }
    let total: f64 = voters.iter().map(|voter| voter.0).sum();
    Ok(voters.into_iter().map(|(vote, model)| (vote / total, model)).collect())
}

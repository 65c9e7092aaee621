//! Decides which candidates get a careful timing, and which of those is taken.

use crate::{Candidate, Kernel, Record, Score};

/// The same code timed twice can differ by this share, however steady each timing is.
pub const LEAST_NOISE: f64 = 0.01;
/// How many of the fastest are timed again.
const FASTEST: usize = 5;
/// How many simple ones join them, and how far behind the fastest those may be.
const SIMPLEST: usize = 3;
const NEAR: f64 = 0.97;

/// The candidates that are still to be checked and timed briefly.
pub fn pending<'a>(kernel: &'a Kernel, record: &Record) -> Vec<&'a Candidate> {
    let mut pending = kernel.distinct().split_off(1);
    pending.retain(|Candidate { ptx, .. }| {
        record.unchecked.is_none()
            && !record.screened.contains_key(ptx)
            && !record.rejected.contains_key(ptx)
    });
    pending
}

/// Those to time against stock with care. The fastest of many brief timings is partly the
/// luckiest, so nothing is taken on their word.
pub fn finalists<'a>(kernel: &'a Kernel, record: &Record) -> Vec<&'a Candidate> {
    let mut ranked: Vec<(&Candidate, f64)> = (kernel.distinct().into_iter().skip(1))
        .filter(|candidate| !record.rejected.contains_key(&candidate.ptx))
        .filter_map(|candidate| Some((candidate, *record.screened.get(&candidate.ptx)?)))
        .collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut near = ranked.clone();
    near.retain(|&(_, speed_up)| speed_up >= NEAR * ranked[0].1);
    near.sort_by_key(|(candidate, _)| candidate.complexity);
    near.truncate(SIMPLEST);
    let always = [&kernel.candidates[1].ptx, &chosen(kernel, record).ptx];
    let is_finalist = |rank: usize, ptx: &String| {
        rank < FASTEST || always.contains(&ptx) || near.iter().any(|(simple, _)| simple.ptx == *ptx)
    };
    (ranked.iter().enumerate())
        .filter(|(rank, (candidate, _))| is_finalist(*rank, &candidate.ptx))
        .map(|(_, (candidate, _))| *candidate)
        .collect()
}

fn noise(a: Score, b: Score) -> f64 {
    LEAST_NOISE.max((a.spread + b.spread) / 2.0)
}

fn beats(a: Score, b: Score) -> bool {
    a.speed_up > b.speed_up * (1.0 + noise(a, b))
}

/// Of those that beat stock by more than the noise, and lose on no launch, the simplest that
/// the fastest does not beat. Stock if there is none.
pub fn chosen<'a>(kernel: &'a Kernel, record: &Record) -> &'a Candidate {
    let stock = &kernel.candidates[0];
    let Some(&base) = record
        .finals
        .get(&stock.ptx)
        .filter(|_| record.unchecked.is_none())
    else {
        return stock;
    };
    let mut gains: Vec<(&Candidate, Score)> = (kernel.distinct().into_iter())
        .filter(|candidate| !record.rejected.contains_key(&candidate.ptx))
        .filter_map(|candidate| Some((candidate, *record.finals.get(&candidate.ptx)?)))
        .filter(|&(_, score)| {
            beats(score, base) && score.least_speed_up >= 1.0 - noise(score, base)
        })
        .collect();
    gains.sort_by(|a, b| b.1.speed_up.total_cmp(&a.1.speed_up));
    (gains.iter())
        .filter(|(_, score)| !beats(gains[0].1, *score))
        .min_by_key(|(candidate, _)| candidate.complexity)
        .map_or(stock, |(candidate, _)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Candidates named by their position, each more complex than the one before.
    fn kernel(count: usize) -> Kernel {
        let candidate = |complexity: usize| Candidate {
            entry: String::new(),
            summary: String::new(),
            complexity,
            ptx: complexity.to_string(),
        };
        Kernel {
            symbol: "f".into(),
            name: "f".into(),
            lines: vec![1],
            key: String::new(),
            candidates: (0..count).map(candidate).collect(),
        }
    }

    fn record(speed_ups: &[f64], spread: f64) -> Record {
        let mut record = Record::default();
        for (position, &speed_up) in speed_ups.iter().enumerate() {
            let score = Score {
                microseconds: 1.0 / speed_up,
                speed_up,
                least_speed_up: speed_up,
                spread,
            };
            record.screened.insert(position.to_string(), speed_up);
            record.finals.insert(position.to_string(), score);
        }
        record
    }

    fn winner(record: &Record) -> usize {
        chosen(&kernel(record.screened.len()), record).complexity
    }

    #[test]
    fn a_gain_within_noise_is_not_taken() {
        assert_eq!(winner(&record(&[1.0, 0.9, 1.009], 0.0)), 0);
        assert_eq!(winner(&record(&[1.0, 0.9, 1.04], 0.05)), 0);
        assert_eq!(winner(&record(&[1.0, 0.9, 1.04], 0.01)), 2);
    }

    #[test]
    fn the_simplest_of_the_equally_fast_is_taken() {
        assert_eq!(winner(&record(&[1.0, 2.0, 3.0, 3.02], 0.0)), 2);
        assert_eq!(winner(&record(&[1.0, 2.0, 3.0, 3.04], 0.0)), 3);
    }

    #[test]
    fn a_loss_on_one_launch_or_a_wrong_result_rules_a_candidate_out() {
        let mut record = record(&[1.0, 1.5, 2.0, 3.0], 0.0);
        record.finals.get_mut("3").unwrap().least_speed_up = 0.9;
        assert_eq!(winner(&record), 2);
        record.rejected.insert("2".into(), "differs".into());
        assert_eq!(winner(&record), 1);
        record.unchecked = Some("a race".into());
        assert_eq!(winner(&record), 0);
    }

    #[test]
    fn finalists_are_the_fastest_the_simple_ones_near_them_and_the_default() {
        let speed_ups = [
            1.0, 1.1, 1.5, 2.95, 2.96, 2.97, 2.98, 3.0, 3.0, 3.0, 3.0, 3.0,
        ];
        let mut record = record(&speed_ups, 0.0);
        record.finals.clear();
        let kernel = kernel(speed_ups.len());
        let found: Vec<usize> = finalists(&kernel, &record)
            .iter()
            .map(|c| c.complexity)
            .collect();
        assert_eq!(found, [7, 8, 9, 10, 11, 5, 4, 3, 1]);
    }
}

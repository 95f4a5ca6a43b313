use super::*;
use crate::testing::Random;

struct Rows {
    sides: [Vec<Vec<f64>>; 2],
    tolerance: f64,
}

impl Lists for Rows {
    fn len(&self, side: Side) -> usize {
        self.sides[side as usize].len()
    }

    fn same(&self, old: usize, new: usize) -> bool {
        let mut pairs = self.sides[0][old].iter().zip(&self.sides[1][new]);
        pairs.all(|(a, b)| (a - b).abs() <= self.tolerance)
    }

    fn sketch(&self, side: Side, item: usize) -> Sketch {
        let mut sketch = Sketch::default();
        for &value in &self.sides[side as usize][item] {
            sketch.number(value, self.tolerance, 0.0);
        }
        sketch
    }
}

fn steps(old: &[Vec<f64>], new: &[Vec<f64>], tolerance: f64) -> Vec<Step> {
    let sides = [old.to_vec(), new.to_vec()];
    let alignment = align(&Rows { sides, tolerance }, &mut Effort::default());
    alignment.steps().collect()
}

fn unpaired(old: &[Vec<f64>], new: &[Vec<f64>], tolerance: f64) -> Vec<Step> {
    let mut steps = steps(old, new, tolerance);
    steps.retain(|it| !matches!(it, Step::Paired { .. }));
    steps
}

fn points(random: &mut Random, count: usize) -> Vec<Vec<f64>> {
    let mut point = || Vec::from_iter((0..3).map(|_| random.between(-500.0, 500.0)));
    (0..count).map(|_| point()).collect()
}

#[test]
fn the_steps_turn_any_list_into_any_other() {
    let mut random = Random(1);
    for _ in 0..3000 {
        let (kinds, longest) = (2 + random.below(30), 1 + random.below(150));
        let [old, new] = [(); 2].map(|()| {
            let count = random.below(longest);
            Vec::from_iter((0..count).map(|_| vec![random.below(kinds) as f64]))
        });
        let (mut olds, mut news, mut in_order) = (Vec::new(), Vec::new(), Vec::new());
        for step in steps(&old, &new, 0.0) {
            match step {
                Step::Lost(at) => olds.push(at),
                Step::Added(at) => news.push(at),
                Step::Paired { old: a, new: b } | Step::Moved { old: a, new: b } => {
                    olds.push(a);
                    news.push(b);
                    match step {
                        Step::Moved { .. } => assert_eq!(old[a], new[b]),
                        _ => in_order.push(a),
                    }
                }
            }
        }
        assert!(in_order.is_sorted() && news.is_sorted());
        let rest = |all: &[Vec<f64>], mut told: Vec<usize>| {
            let count = told.len();
            told.sort_unstable();
            told.dedup();
            assert_eq!(told.len(), count);
            let untold = (0..all.len()).filter(|at| !told.contains(at));
            Vec::from_iter(untold.map(|at| all[at][0]))
        };
        assert_eq!(rest(&old, olds), rest(&new, news));
    }
}

#[test]
fn one_edit_is_one_step_under_noise_up_to_the_tolerance() {
    let mut random = Random(2);
    for _ in 0..200 {
        let count = 20 + random.below(400);
        let old = points(&mut random, count);
        let mut new = old.clone();
        (new.iter_mut().flatten()).for_each(|it| *it += random.between(-0.0099, 0.0099));
        let (from, to) = (
            random.below(count / 2 - 2),
            count / 2 + random.below(count / 2),
        );
        let item = new.remove(from);
        assert_eq!(unpaired(&old, &new, 0.01), [Step::Lost(from)]);
        assert_eq!(unpaired(&new, &old, 0.01), [Step::Added(from)]);
        new.insert(to, item);
        let moved = Step::Moved { old: from, new: to };
        assert_eq!(unpaired(&old, &new, 0.01), [moved]);
    }
}

#[test]
fn an_insertion_is_found_where_every_item_changed() {
    let mut random = Random(3);
    for (count, inserted) in [(50, 1), (3000, 7), (9000, 5000)] {
        let old = points(&mut random, count);
        let mut new = old.clone();
        new.iter_mut().flatten().for_each(|it| *it += 0.25);
        new.splice(20..20, points(&mut random, inserted));
        let expected = Vec::from_iter((20..20 + inserted).map(Step::Added));
        assert_eq!(unpaired(&old, &new, 0.0), expected);
    }
}

#[test]
fn a_column_that_all_changed_has_not_slid() {
    let column = |by: f64| Vec::from_iter((0..500).map(|it| vec![f64::from(it) + by]));
    assert_eq!(unpaired(&column(0.0), &column(1.25), 0.0), []);
}

use std::f64::consts::TAU;

use super::*;
use crate::robot::kinematics::{JointKind, Rate};
use crate::testing::Random;

const HINGE: JointKind = JointKind::Revolute;

/// One joint. Each row has a time, a position, and perhaps a velocity and an acceleration.
fn of<const N: usize>(rows: impl IntoIterator<Item = [f64; N]>) -> Trajectory {
    let rows = Vec::from_iter(rows);
    let column = |index: usize| {
        (index < N).then(|| Configurations {
            values: rows.iter().map(|it| it[index]).collect(),
            joints: 1,
        })
    };
    let mut trajectory = Trajectory::straight(column(0).unwrap().values, column(1).unwrap());
    (trajectory.velocities, trajectory.accelerations) = (column(2), column(3));
    trajectory.interpolation = trajectory.implied();
    trajectory
}

/// The measured and the certain.
fn peak(trajectory: &Trajectory, rate: Rate) -> [f64; 2] {
    let peaks = trajectory.peaks(0, HINGE, rate).into_iter().flatten();
    let worst = peaks
        .max_by(|a, b| a.certain().total_cmp(&b.certain()))
        .unwrap();
    [worst.value, worst.certain()]
}

/// The jerk is 40 one way or the other, or 0, and switches between the samples.
fn switched<const N: usize>(step: f64) -> Trajectory {
    let phases = [
        (0.1013, 40.0),
        (0.3, 0.0),
        (0.1013, -40.0),
        (0.4, 0.0),
        (0.1013, -40.0),
        (0.3, 0.0),
        (0.1013, 40.0),
    ];
    of((0..=(1.41 / step).ceil() as usize).map(|index| {
        let (mut left, [mut q, mut v, mut a]) = (index as f64 * step, [0.0; 3]);
        for (length, jerk) in phases {
            let t = left.min(length);
            (q, v, a) = (
                q + v * t + a * t * t / 2.0 + jerk * t.powi(3) / 6.0,
                v + a * t + jerk * t * t / 2.0,
                a + jerk * t,
            );
            left -= t;
        }
        std::array::from_fn::<_, N, _>(|it| [index as f64 * step, q, v, a][it])
    }))
}

/// Its highest speed, acceleration and jerk.
const SWITCHED: [f64; 3] = [4.052 * 0.4013, 4.052, 40.0];

#[test]
fn a_move_from_rest_to_rest_has_the_peaks_of_its_polynomial() {
    // Over 3 rad in 2 s: 3u² - 2u³, and 10u³ - 15u⁴ + 6u⁵.
    let cubic = of([[0.0; 3], [2.0, 3.0, 0.0]]);
    let quintic = of([[0.0; 4], [2.0, 3.0, 0.0, 0.0]]);
    for (trajectory, factors) in [
        (cubic, [1.5, 6.0, 12.0]),
        (quintic, [1.875, 10.0 / 3f64.sqrt(), 60.0]),
    ] {
        for (rate, factor) in Rate::ALL.into_iter().zip(factors) {
            let expected = factor * 3.0 / 2f64.powi(rate.order() as i32);
            assert!(
                (peak(&trajectory, rate)[0] - expected).abs() < 1e-9,
                "{rate:?}"
            );
        }
    }
}

#[test]
fn a_curve_overshoots_its_points() {
    // Thrown up at 4 rad/s, and back after 1 s.
    let [_, (highest, share)] = of([[0.0, 0.0, 4.0], [1.0, 0.0, -4.0]]).extremes(0, 0);
    assert!((highest - 1.0).abs() < 1e-12 && (share - 0.5).abs() < 1e-9);
}

#[test]
fn samples_never_demand_more_than_their_motion_and_nearly_as_much() {
    for step in [0.001, 0.004, 0.01, 0.02] {
        let mut printed = switched::<2>(step);
        printed
            .positions
            .values
            .iter_mut()
            .for_each(|it| *it = (*it * 1e6).round() / 1e6);
        let mut streamed = switched::<2>(step);
        streamed
            .positions
            .values
            .iter_mut()
            .for_each(|it| *it = format!("{:.5e}", *it + 0.7).parse().unwrap());
        let mut clocked = switched::<2>(step / 2.4 * 2.0);
        clocked
            .times
            .iter_mut()
            .for_each(|it| *it = (*it * 1e4).round() / 1e4);
        assert!(
            Rate::ALL
                .into_iter()
                .zip(SWITCHED)
                .all(|it| peak(&clocked, it.0)[1] <= it.1),
            "{step}"
        );
        for (index, trajectory) in [
            printed,
            streamed,
            switched::<2>(step),
            switched::<3>(step),
            switched::<4>(step),
        ]
        .iter()
        .enumerate()
        {
            for (rate, limit) in Rate::ALL.into_iter().zip(SWITCHED) {
                let certain = peak(trajectory, rate)[1];
                assert!(
                    (0.9 * limit..=limit).contains(&certain),
                    "{step} s, {index}, {rate:?}: {certain}"
                );
            }
            assert!(trajectory.misfits(0, HINGE).is_empty());
        }
    }
    let strict = Trajectory {
        sampled_below: 0.0,
        ..switched::<4>(0.05)
    };
    assert!(peak(&strict, Rate::Jerk)[1] > 1.02 * SWITCHED[2]);
}

#[test]
fn stopping_at_every_sample_takes_a_push_that_the_velocities_do_not_show() {
    // Half of 0.01 rad in half of 0.01 s, from rest.
    let trajectory = of((0..9).map(|it| [f64::from(it) * 0.01, f64::from(it) * 0.01, 0.0]));
    assert!((peak(&trajectory, Rate::Acceleration)[0] - 400.0).abs() < 1e-6);
    assert_eq!(trajectory.misfits(0, HINGE).len(), 5);
}

#[test]
fn rates_that_belong_to_another_motion_do_not_fit() {
    let wave = |step: f64, [v, a]: [f64; 2]| {
        let times = (0..=(2.0 / step) as usize).map(|it| it as f64 * step);
        of(times.map(|t| {
            [
                t,
                (TAU * t / 2.0).sin(),
                v * TAU / 2.0 * (TAU * t / 2.0).cos(),
                -a * (TAU / 2.0).powi(2) * (TAU * t / 2.0).sin(),
            ]
        }))
    };
    for step in [0.001, 0.02, 0.1] {
        let rates = |factors| {
            Vec::from_iter(
                wave(step, factors)
                    .misfits(0, HINGE)
                    .iter()
                    .map(|it| it.rate),
            )
        };
        assert_eq!(rates([1.0, 1.0]), []);
        for factor in [2.0, 0.5, -1.0, 57.3] {
            assert!(
                rates([factor, factor]).contains(&Rate::Speed),
                "{step} s, {factor}"
            );
            assert!(
                rates([1.0, factor]).contains(&Rate::Acceleration),
                "{step} s, {factor}"
            );
        }
    }
    let halting = of((0..6).map(|it| [f64::from(it), f64::from(it), 0.0, 0.0]));
    assert!(halting.misfits(0, HINGE).is_empty());
}

#[test]
fn other_samples_of_one_motion_are_not_apart_but_a_bump_or_a_delay_is() {
    let most = |a: &Trajectory, b: &Trajectory| {
        a.apart(b, 0, true)
            .iter()
            .map(Apart::certain)
            .fold(0.0, f64::max)
    };
    let tolerance = 0.001f64.to_radians();
    for step in [0.001, 0.007, 0.05] {
        assert!(
            most(&switched::<2>(0.01), &switched::<2>(step)) < tolerance,
            "{step}"
        );
        assert!(
            most(&switched::<3>(0.01), &switched::<3>(step)) < tolerance,
            "{step}"
        );
        assert!(
            most(&switched::<4>(0.01), &switched::<4>(step)) < tolerance,
            "{step}"
        );
    }
    let (old, mut bumped, mut late) = (
        switched::<2>(0.01),
        switched::<2>(0.001),
        switched::<2>(0.01),
    );
    bumped.positions.values[705] += 0.001;
    late.times.iter_mut().for_each(|it| *it += 0.002);
    assert!((most(&old, &bumped) - 0.001).abs() < 1e-5);
    assert!((most(&old, &late) - 0.002 * SWITCHED[0]).abs() < 1e-5);
    for step in [0.01, 0.02] {
        let mut jolted = switched::<4>(step);
        jolted.velocities.as_mut().unwrap().values[30] += 1.0;
        assert!(most(&switched::<4>(0.01), &jolted) > 0.1 * step, "{step}");
    }
    // The same two points, but no longer from rest: 4/27 of a velocity times the step.
    let apart = most(
        &of([[0.0; 3], [1.0, 1.0, 0.0]]),
        &of([[0.0, 0.0, 1.0], [1.0, 1.0, 0.0]]),
    );
    assert!((apart - 4.0 / 27.0).abs() < 0.001);
}

#[test]
fn no_point_of_a_curve_is_further_from_the_line_than_its_detour() {
    let mut random = Random(5);
    for _ in 0..200 {
        let trajectory = of((0..4).map(|it| {
            std::array::from_fn::<_, 4, _>(|column| {
                if column == 0 {
                    f64::from(it)
                } else {
                    random.between(-2.0, 2.0)
                }
            })
        }));
        let span = [random.between(0.0, 0.5), random.between(0.5, 1.0)];
        for (steps, [from, to]) in [(0..3, [0.0, 1.0]), (1..2, span)] {
            let [start, end] = [steps.start as f64 + from, (steps.end - 1) as f64 + to];
            let at = |time: f64| {
                trajectory.position(
                    (time as usize).min(2),
                    0,
                    time - (time as usize).min(2) as f64,
                )
            };
            let detour = trajectory.detours(steps, [from, to])[0];
            for share in (0..=50).map(|it| f64::from(it) / 50.0) {
                let line = at(start) + (at(end) - at(start)) * share;
                assert!((at(start + (end - start) * share) - line).abs() <= detour + 1e-12);
            }
        }
    }
}

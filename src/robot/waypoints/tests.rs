use super::{Jump, Waypoints};
use crate::robot::description::dh;
use crate::robot::kinematics::{Configurations, Robot};

fn measure(degrees: &[[f64; 6]], check: impl FnOnce(Waypoints)) {
    let robot = Robot::new(dh::built_in("abb-irb6700-200-260").unwrap());
    let values = degrees.as_flattened().iter().map(|it| it.to_radians());
    check(Waypoints {
        chain: &robot.chain().unwrap(),
        configurations: &Configurations {
            values: values.collect(),
            joints: 6,
        },
    });
}

#[test]
fn a_wrist_flip_is_a_step_a_speed_and_a_crossing() {
    let rows = [
        [0.0, 0.0, 0.0, 0.0, 30.0, 0.0],
        [0.0, 0.0, 0.0, 180.0, -30.0, -170.0],
    ];
    measure(&rows, |waypoints| {
        let steps = waypoints.steps(&[Some(90f64.to_radians()); 6]).unwrap();
        assert_eq!((steps.joint, steps.worst.row), (3, 1));
        assert!((steps.worst.value - 200.0).abs() < 1e-6);
        let speeds = waypoints.speeds(&[Some(90f64.to_radians()); 6], |_| 2.0);
        assert_eq!(speeds.unwrap().worst.failing, 0);
        assert_eq!(waypoints.jump_into(1), Some(Jump::WristFlip([3, 5])));
        assert_eq!(waypoints.singularity_margins().first_crossing, Some(1));
    });
}

#[test]
fn a_row_that_is_not_known_is_not_measured() {
    measure(
        &[[0.0, 100.0, 0.0, 0.0, 30.0, 0.0], [f64::NAN; 6]],
        |waypoints| {
            let excursion = waypoints.worst_excursion().unwrap();
            assert_eq!(excursion.joint, 1);
            assert_eq!((excursion.worst.failing, excursion.worst.measured), (1, 1));
            assert!(waypoints.steps(&[Some(1.0); 6]).is_none());
        },
    );
}

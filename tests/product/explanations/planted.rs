//! Plants faults of two or three sorts in a job, a small one and a large one of each. The text and
//! the JSON must name the large one of every sort, and no sort that is not there.

use std::f64::consts::TAU;
use std::fmt::Write;

use serde_json::Value;

use crate::project::Project;

const LAYERS: usize = 5;
const WALLS: usize = 6;
const BEADS: usize = WALLS + 4;
const SORTS: [&str; 7] = [
    "layers", "geometry", "feed", "flow", "commands", "travel", "order",
];

struct Random(u64);

impl Random {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % count
    }

    fn among<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())]
    }
}

#[derive(Clone)]
struct Bead {
    ends: [[f64; 2]; 2],
    feed: f64,
    flow: f64,
    hop: f64,
}

#[derive(Clone)]
struct Layer {
    z: f64,
    temperature: f64,
    beads: Vec<Bead>,
}

/// A hexagon, with lines of 10, 20, 30 and 40 mm inside.
fn plain() -> Vec<Layer> {
    let corner = |n: usize| {
        let (sin, cos) = (TAU * (n % WALLS) as f64 / WALLS as f64).sin_cos();
        [50.0 * cos, 50.0 * sin]
    };
    let walls = (0..WALLS).map(|n| [corner(n), corner(n + 1)]);
    let lines =
        [1.0, 2.0, 3.0, 4.0].map(|n| [[-5.0 * n, 10.0 * n - 25.0], [5.0 * n, 10.0 * n - 25.0]]);
    let bead = |ends| Bead {
        ends,
        feed: 1200.0,
        flow: 0.05,
        hop: 0.0,
    };
    let beads: Vec<_> = walls.chain(lines).map(bead).collect();
    let layer = |n: usize| Layer {
        z: (n + 1) as f64,
        temperature: 200.0,
        beads: beads.clone(),
    };
    (0..LAYERS).map(layer).collect()
}

/// Each bead is written as this many moves.
fn gcode(layers: &[Layer], cuts: u32) -> String {
    let mut text = "G21\nG90\nM83\nG0 X0 Y0 Z1 F6000\n".to_owned();
    let mut at = [0.0; 2];
    for (
        number,
        Layer {
            z,
            temperature,
            beads,
        },
    ) in layers.iter().enumerate()
    {
        writeln!(text, ";LAYER:{number}\nG0 Z{z} F6000").unwrap();
        for (
            index,
            Bead {
                ends: [from, to],
                feed,
                flow,
                hop,
            },
        ) in beads.iter().enumerate()
        {
            if at != *from {
                let (over, [x, y]) = (z + hop, from);
                writeln!(
                    text,
                    "G1 E-1 F1800\nG0 Z{over} F6000\nG0 X{x:.6} Y{y:.6}\nG0 Z{z}\nG1 E1 F1800"
                )
                .unwrap();
            }
            if index == 2 {
                writeln!(text, "M104 S{temperature}").unwrap();
            }
            let e = flow * (to[0] - from[0]).hypot(to[1] - from[1]) / f64::from(cuts);
            for cut in 1..=cuts {
                let [x, y] = [0, 1].map(|axis| {
                    from[axis] + (to[axis] - from[axis]) * f64::from(cut) / f64::from(cuts)
                });
                writeln!(text, "G1 X{x:.6} Y{y:.6} E{e:.6} F{feed}").unwrap();
            }
            at = *to;
        }
    }
    text
}

/// What must be said of the large fault.
struct Worst {
    layer: usize,
    value: Option<f64>,
    words: String,
}

fn plant(sort: &str, layers: &mut [Layer], random: &mut Random) -> Worst {
    let large = random.below(LAYERS);
    let small = (large + 1 + random.below(LAYERS - 1)) % LAYERS;
    let (value, words) = match sort {
        "layers" => {
            let mm = random.among(&[0.2, 0.3]);
            layers[small].z += 0.05;
            layers[large].z += mm;
            (Some(mm), format!("up to {mm} mm in Z"))
        }
        "geometry" => {
            let mm = random.among(&[0.5, 2.0, 7.0]);
            for (layer, mm) in [(small, 0.05), (large, mm)] {
                let (beads, bead) = (&mut layers[layer].beads, random.below(WALLS - 1));
                let corner = beads[bead].ends[1].map(|it| it * (1.0 + mm / 50.0));
                (beads[bead].ends[1], beads[bead + 1].ends[0]) = (corner, corner);
            }
            (Some(mm), format!("{mm} mm"))
        }
        "feed" | "flow" => {
            let (factor, words) = random.among(&[
                (10.0, "10 times higher"),
                (0.05, "20 times lower"),
                (1.5, "+50.0%"),
            ]);
            // The small one comes right before it.
            let bead = 1 + random.below(BEADS - 1);
            for (bead, factor) in [(bead - 1, 1.03), (bead, factor)] {
                let bead = &mut layers[large].beads[bead];
                *(if sort == "feed" {
                    &mut bead.feed
                } else {
                    &mut bead.flow
                }) *= factor;
            }
            (Some(factor), words.to_owned())
        }
        "commands" => {
            layers[small].temperature += 1.0;
            layers[large].temperature += 60.0;
            (None, "`M104 S260` instead of `M104 S200`".to_owned())
        }
        "travel" => {
            let mm = random.among(&[0.6, 3.0]);
            layers[small].beads[WALLS + random.below(4)].hop = 0.1;
            layers[large].beads[WALLS + random.below(4)].hop = mm;
            (Some(mm), format!("{mm} mm"))
        }
        _ => {
            layers[small].beads[WALLS].ends.reverse();
            layers[large].beads[BEADS - 1].ends.reverse();
            (Some(40.0), "40 mm".to_owned())
        }
    };
    Worst {
        layer: large + 1,
        value,
        words,
    }
}

#[test]
fn each_sort_is_told_by_its_worst() {
    let project = Project::new();
    project.write("old", gcode(&plain(), 1));
    for seed in 0..120 {
        let (mut random, mut layers, mut left) = (Random(seed), plain(), SORTS.to_vec());
        let mut planted = Vec::new();
        for _ in 0..2 + seed % 2 {
            let sort = left.swap_remove(random.below(left.len()));
            planted.push((sort, plant(sort, &mut layers, &mut random)));
        }
        project.write("new", gcode(&layers, random.among(&[1, 1, 3])));
        let text = project.goldpath(&["diff", "old", "new"]).stdout;
        let json = project
            .goldpath(&["diff", "old", "new", "--format", "json"])
            .json();
        let sorts = json["sorts"].as_array().unwrap();
        let has = |sort: &str| planted.iter().any(|it| it.0 == sort);
        // Another order or height needs other travel.
        let is_travel_moved = has("order") || has("layers");
        for name in sorts.iter().map(|it| it["name"].as_str().unwrap()) {
            assert!(
                has(name) || name == "travel" && is_travel_moved,
                "seed {seed}: {name} in\n{text}"
            );
        }
        for (sort, worst) in planted
            .iter()
            .filter(|it| it.0 != "travel" || !is_travel_moved)
        {
            let context = format!(
                "seed {seed}: {sort}, {}, layer {}, in\n{text}",
                worst.words, worst.layer
            );
            let told: &Value = sorts.iter().find(|it| it["name"] == *sort).expect(&context);
            let line = text
                .lines()
                .find(|it| it.starts_with(&format!("{sort}: ")))
                .expect(&context);
            assert!(
                line.contains(&worst.words) && line.ends_with(told["message"].as_str().unwrap()),
                "{context}"
            );
            assert!(
                told["at"]
                    .as_str()
                    .unwrap()
                    .starts_with(&format!("layer {},", worst.layer)),
                "{context}"
            );
            if let Some(value) = worst.value {
                assert!(
                    (told["value"].as_f64().unwrap() / value - 1.0).abs() < 1e-3,
                    "{context}"
                );
            }
            let headline = json["message"].as_str().unwrap();
            assert!(
                *sort == "order" || headline.contains(&worst.words),
                "{context}"
            );
        }
    }
}

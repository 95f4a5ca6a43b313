//! The benchmarks that time one function. Each prints one number for `benches/run.py`.

use std::error::Error;
use std::fs;
use std::hint::black_box;
use std::time::Instant;

use goldpath::internals::bench;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let measured = match arguments[..] {
        ["read", file] => {
            let job = bench::Toolpath::new(fs::read(file)?);
            seconds(|| Ok(job.length_mm()?))?
        }
        ["tokens", file] => {
            let bytes = fs::read(file)?;
            seconds(|| Ok(count_tokens(&bytes)))?
        }
        ["fk", urdf, tip, joints, poses] => nanoseconds_a_pose(urdf, tip, joints, poses)?,
        ["nearest", robot, keys, poses] => milliseconds_a_pose(robot, keys, poses)?,
        _ => return Err("run benches/run.py".into()),
    };
    println!("{measured}");
    Ok(())
}

fn seconds<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    black_box(work()?);
    Ok(start.elapsed().as_secs_f64())
}

fn count_tokens(bytes: &[u8]) -> usize {
    let bytes = bytes.iter().copied().map(Ok::<_, async_gcode::Error>);
    let mut parser = async_gcode::Parser::new(futures_util::stream::iter(bytes));
    futures_executor::block_on(async {
        let mut count = 0;
        while let Some(token) = parser.next().await {
            count += usize::from(black_box(token).is_ok());
        }
        count
    })
}

/// Reads and writes the same files as `peers/fk_pinocchio.cpp`.
fn nanoseconds_a_pose(urdf: &str, tip: &str, joints: &str, poses: &str) -> Result<f64> {
    let arm = bench::Arm::new(&fs::read_to_string(urdf)?, tip)?;
    let bytes = fs::read(joints)?;
    let joints: Vec<f64> = bytes
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(f64::from_ne_bytes)
        .collect();
    let mut results = vec![arm.pose(&[0.0; 6]); joints.len() / 6];
    let took = seconds(|| {
        for (result, row) in results.iter_mut().zip(joints.chunks_exact(6)) {
            *result = arm.pose(row);
        }
        Ok(())
    })?;
    let numbers = results.iter().flat_map(bench::metres_and_columns);
    fs::write(
        poses,
        numbers.flat_map(f64::to_ne_bytes).collect::<Vec<_>>(),
    )?;
    Ok(took * 1e9 / results.len() as f64)
}

/// Each row of `poses` has a name, the joints, two links and their gap, which must come out.
fn milliseconds_a_pose(robot: &str, keys: &str, poses: &str) -> Result<f64> {
    let (bodies, text) = (bench::Bodies::new(robot, keys)?, fs::read_to_string(poses)?);
    let rows = Vec::from_iter(text.lines().map(|it| Vec::from_iter(it.split(','))));
    let end = rows[0]
        .iter()
        .position(|it| *it == "link_a")
        .ok_or("no `link_a`")?;
    let mut took = 0.0;
    for row in &rows[1..] {
        let joints = (1..end).map(|it| Ok((rows[0][it], row[it].parse()?)));
        let joints: Vec<_> = joints.collect::<Result<_>>()?;
        let expected_mm = row[end + 2].parse::<f64>()? * 1000.0;
        took += seconds(
            || match (bodies.least_gap_mm(&joints)? - expected_mm).abs() <= 0.001 {
                true => Ok(()),
                false => Err(format!("{} has another gap", row[0]).into()),
            },
        )?;
    }
    Ok(took * 1000.0 / (rows.len() - 1) as f64)
}

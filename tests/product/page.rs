//! The page of a real run, tried in Chromium as a reviewer would.

use serde_json::{Value, json};

use crate::chromium::Chromium;
use crate::project::{Project, bundled};
use crate::square;

const DESK: u32 = 1200;
const PHONE: u32 = 390;
const READING: &str = "texts('.layers > .reading')[0]";

fn page_of(project: &Project) -> String {
    project.goldpath(&["run", "--html", "page.html"]);
    project.read("page.html")
}

fn opened(project: &Project, width: u32) -> Option<Chromium> {
    let mut browser = Chromium::start(width)?;
    browser.open(&page_of(project), "");
    Some(browser)
}

#[track_caller]
fn assert_has(text: Value, part: &str) {
    assert!(
        text.as_str().unwrap().contains(part),
        "no `{part}` in {text}"
    );
}

/// The frame, 60 mm wide around a hole of 20 mm, with the bundled job of that name.
fn frame(job: &str) -> Project {
    let project = Project::new();
    let checks = "{follows_mesh: {bead_width: 6 mm, within: 0.05 mm}}";
    project
        .copy(bundled("fixtures/mesh/frame.stl"), "frame.stl")
        .copy(
            bundled(&format!("fixtures/mesh/frame_{job}.gcode")),
            "job.gcode",
        )
        .write(
            "cases/a.yaml",
            format!("slice: {{stl: frame.stl, gcode: job.gcode, checks: {checks}}}"),
        );
    project
}

/// Replaces the last `old` in the third layer.
fn edit_third_layer(project: &Project, file: &str, old: &str, new: &str) {
    let mut text = project.read(file);
    let end = text.find(";LAYER:3").unwrap_or(text.len());
    let start = text[..end].rfind(old).unwrap();
    text.replace_range(start..start + old.len(), new);
    project.write(file, text);
}

#[test]
fn a_spike_of_one_point_is_read_and_marked() {
    let project = Project::new();
    let slide = "<robot><link name='a'/><link name='b'/><joint name='x' type='prismatic'>\
        <parent link='a'/><child link='b'/><axis xyz='1 0 0'/><limit lower='0' upper='9' velocity='1'/>\
        </joint></robot>";
    let rows = |row: fn(u32) -> String| (1..=3000).map(row).collect::<String>();
    let joint = |x| format!("{}\n", f64::from(x) + if x == 1777 { 51.72 } else { 0.009 });
    let case = "units: {length: mm, angle: deg}\n\
        ik: {robot: {urdf: slide.urdf}, targets: t.csv, joints: q.csv, checks: {position: 2}}";
    project
        .write("slide.urdf", slide)
        .write(
            "t.csv",
            format!("x,y,z\n{}", rows(|x| format!("{x},0,0\n"))),
        )
        .write("q.csv", format!("x\n{}", rows(joint)))
        .write("cases/a.yaml", case);
    let Some(mut browser) = opened(&project, DESK) else {
        return;
    };
    let (reading, spike) = (
        "texts('.chart .reading')[0]",
        "51.72 mm at waypoint 1777, beyond the limit",
    );
    assert_eq!(browser.eval(reading), format!("Worst: {spike}"));
    assert_eq!(browser.eval("all('figcaption.failed').length"), 1);
    // The highest red is the mark on the spike, far above the limit's line.
    let mark = "pixelsOf(one('canvas'), 'bad').filter(([, y]) => y < 50)\
        .reduce((box, pixel) => box.add(...pixel), new Bounds()).centre";
    let [x, y] = browser.point(&format!("reach(one('canvas'), {mark})"));
    for beside in [-3.0, 0.0, 4.0] {
        browser.hover([x + beside, y + 60.0]);
        assert_eq!(browser.eval(reading), spike, "{beside}");
    }
    browser.hover([x + 40.0, y + 60.0]);
    assert_has(browser.eval(reading), "0.009 mm");
    assert_eq!(browser.eval("all('.reading .failed').length"), 0);
    assert_has(
        browser.eval("texts('.sheet')[0]"),
        "Line numbers are those of t.csv.",
    );
}

#[test]
fn the_worst_layer_is_the_worst_also_when_the_check_holds() {
    let project = frame("right");
    edit_third_layer(&project, "job.gcode", "X27 Y-27", "X27.03 Y-27");
    let Some(mut browser) = opened(&project, DESK) else {
        return;
    };
    assert_has(browser.eval("texts('.checks')[0]"), "holds");
    assert_has(browser.eval(READING), "Layer 3 · Z 6 mm · deviation 0.03");
    browser.click("one('canvas')");
    browser.press("[ [");
    assert_has(browser.eval(READING), "Layer 1");
    browser.click("labelled('worst layer')");
    assert_has(browser.eval(READING), "Layer 3");
    assert_eq!(browser.eval("coloursOn(one('canvas'), ['bad'])"), "");
}

#[test]
fn zooming_keeps_the_fault_in_view() {
    let Some(mut browser) = opened(&frame("spike"), DESK) else {
        return;
    };
    // The ring around the fault is 24 pixels wide, so it is whole.
    let ring = "boxOf(one('canvas'), 'bad').size.map((size) => size > 20)";
    let scale = "surfaces[0].camera.scale";
    let fitted = browser.eval(scale).as_f64().unwrap();
    for _ in 0..3 {
        browser.click("labelled('+')");
    }
    browser.click("one('canvas')");
    browser.press("+ + + + +");
    let zoom = browser.eval(scale).as_f64().unwrap() / fitted;
    assert!((zoom - 1.5f64.powi(8)).abs() < 1e-6, "{zoom}");
    assert_eq!(browser.eval(ring), json!([true, true]));
    let sheet = browser.eval("texts('.sheet')[0]");
    assert_has(sheet.clone(), "layer 2, line 20");
    assert_has(sheet, "Line numbers are those of job.gcode.");
}

#[test]
fn what_is_missing_is_drawn() {
    let Some(mut browser) = Chromium::start(DESK) else {
        return;
    };
    let red_mm = "boxOf(one('canvas'), 'bad').size[0] / surfaces[0].camera.scale";
    for (job, reading, least_mm) in [
        ("no_hole", "a contour lacks its wall", 20.0),
        (
            "no_middle",
            "no layer fills the part from Z = 4 to 6 mm",
            60.0,
        ),
        (
            "no_top",
            "no layer fills the part from Z = 8 to 10 mm",
            60.0,
        ),
    ] {
        browser.open(&page_of(&frame(job)), "");
        assert_has(browser.eval(READING), reading);
        let width = browser.eval(red_mm).as_f64().unwrap();
        assert!(width >= least_mm, "{job}: {width}");
    }

    let project = square::approved();
    project.edit(
        square::CASE,
        "  checks:\n    layer_count: 3\n    layer_height: 2 mm\n",
        "",
    );
    let text = project.read(square::GCODE);
    project.write(square::GCODE, text.split_once(";LAYER:2").unwrap().0);
    browser.open(&page_of(&project), "");
    assert_eq!(browser.eval(READING), "Layer 3 · Z 6 mm · missing from new");
    assert_eq!(
        browser.eval("coloursOn(one('canvas'), ['before', 'after'])"),
        "before"
    );
}

#[test]
fn a_change_of_feed_or_flow_has_a_picture() {
    let project = square::approved();
    edit_third_layer(&project, square::GCODE, "Y7 E70 F3000", "Y7 E70 F4500");
    project.write(
        square::GCODE,
        project.read(square::GCODE).replacen("E70", "E35", 1),
    );
    let Some(mut browser) = opened(&project, DESK) else {
        return;
    };
    // The lowest and the highest of the scale, in the approved job and in the new one.
    let ends =
        "shown('.rates canvas').slice(0, 2).map((it) => coloursOn(it, ['ramp-0', 'ramp-4']))";
    let largest = "texts('.rates .reading')[0]";
    browser.click("labelled('feed')");
    browser.click("labelled('worst layer')");
    assert_has(browser.eval(READING), "Layer 3");
    assert_eq!(
        browser.eval(largest),
        "Largest change of feed: 3000 mm/min → 4500 mm/min (+50%)"
    );
    assert_eq!(browser.eval(ends), json!(["ramp-0", "ramp-0 ramp-4"]));
    let fast =
        browser.point("reach(shown('canvas')[1], boxOf(shown('canvas')[1], 'ramp-4').centre)");
    browser.hover(fast);
    assert_eq!(
        browser.eval(largest),
        "Here: approved 3000 mm/min · new 4500 mm/min"
    );

    // 70 and 35 of filament, over a side of 14 mm.
    browser.click("labelled('flow')");
    browser.press("w");
    assert_has(browser.eval(READING), "Layer 1");
    assert_eq!(
        browser.eval(largest),
        "Largest change of flow: 5 E per mm → 2.5 E per mm (-50%)"
    );
    assert_eq!(browser.eval(ends), json!(["ramp-4", "ramp-0 ramp-4"]));
}

#[test]
fn an_assembly_shows_its_failure_first_with_its_own_figure() {
    if crate::testing::program("python3").is_none() {
        return;
    }
    let project = Project::new();
    for file in [
        "cases/assembly/reparented.yaml",
        "fixtures/assembly/export_scene.py",
    ] {
        project.copy(bundled(file), file);
    }
    let case = project.run_case();
    let Some(mut browser) = opened(&project, DESK) else {
        return;
    };
    let figures = browser.eval(
        "all('figure').map((it) => [it.querySelector('figcaption').textContent, \
         coloursOn(it.querySelector('canvas'), ['bad'])])",
    );
    let figures: Vec<(String, String)> = serde_json::from_value(figures).unwrap();
    for (title, colour) in &figures {
        assert_eq!(title.contains("U1-U6"), colour.is_empty(), "{title}");
    }
    assert!(
        figures[0].0.starts_with("frame_position fails"),
        "{figures:?}"
    );
    assert!(
        figures[1].0.starts_with("frame_orientation fails"),
        "{figures:?}"
    );
    assert!(figures.last().unwrap().0.contains("U1-U6"), "{figures:?}");

    let written = browser.eval(
        "{ const labels = [], plain = write; write = (pen, text, ...rest) => labels.push(text); \
         surfaces[0].draw(); write = plain; labels.find((text) => text.includes(': ')) }",
    );
    let label = written.as_str().unwrap().rsplit_once(": ").unwrap().1;
    let mm: f64 = label.strip_suffix(" mm").unwrap().parse().unwrap();
    let measured = &crate::project::check(&case, "frame_position")["value"];
    assert!((mm - measured.as_f64().unwrap()).abs() < 0.01, "{label}");
}

/// Twelve cases with pictures, of several statuses, so that the filter has many buttons.
fn suite() -> Project {
    let project = frame("right");
    let case = project.read("cases/a.yaml");
    for name in "bcdefghijk".chars() {
        project.write(&format!("cases/{name}.yaml"), &case);
    }
    project.approve();
    project
        .write("cases/new.yaml", &case)
        .write("cases/a.yaml", "slice: {}");
    project.write("cases/b.yaml", format!("tags: x\n{case}"));
    project
}

#[test]
fn the_address_and_the_keys_follow_the_open_case() {
    let Some(mut browser) = opened(&suite(), DESK) else {
        return;
    };
    let head = |name: &str| format!("all('h2').find((it) => it.textContent === '{name}')");
    let state = "[location.hash, names('.case[open]').at(-1)]";
    let history = browser.eval("history.length");
    browser.click(&head("e"));
    assert_eq!(browser.eval(state), json!(["#e", "e"]));
    // Text that takes no focus.
    browser.click("shown('h3').at(-1)");
    browser.press("j");
    assert_eq!(browser.eval(state), json!(["#f", "f"]));
    browser.press("k k");
    assert_eq!(browser.eval(state), json!(["#d", "d"]));
    browser.click(&head("d"));
    assert_eq!(browser.eval("location.hash"), "");
    assert_eq!(browser.eval("history.length"), history);
}

#[test]
fn a_phone_shows_a_linked_case_and_a_pinch_zooms_in_place() {
    let Some(mut browser) = Chromium::start(PHONE) else {
        return;
    };
    browser.open(&page_of(&suite()), "#e");
    let gap = "one('#filter ~ .case[open]:has(figure) > summary').getBoundingClientRect().top \
        - one('#filter').getBoundingClientRect().bottom";
    let gap = browser.eval(gap).as_f64().unwrap();
    assert!((0.0..20.0).contains(&gap), "{gap}");
    assert_eq!(
        browser.eval("scrollY > 0 && document.documentElement.scrollWidth"),
        PHONE
    );

    let (under, scale) = ("surfaces[0].toWorld(140, 100)", "surfaces[0].camera.scale");
    let at = browser.point("reach(surfaces[0].canvas, [141, 101])");
    let (before, fitted) = (browser.point(under), browser.eval(scale).as_f64().unwrap());
    browser.pinch(at, 60.0, 180.0);
    let (after, zoomed) = (browser.point(under), browser.eval(scale).as_f64().unwrap());
    assert!((zoomed / fitted - 3.0).abs() < 0.1, "{fitted} {zoomed}");
    let slip_px = (after[0] - before[0]).hypot(after[1] - before[1]) * zoomed;
    assert!(slip_px < 4.0, "{slip_px}");
}

//! Headless Chromium, worked with a real pointer, fingers and keys through its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

const FLAGS: [&str; 8] = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];
/// Only so that a browser that hangs ends its test.
const PATIENCE: Duration = Duration::from_secs(180);
const TWO_FRAMES: &str =
    "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))";

pub struct Chromium {
    child: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    calls: u64,
    loads: u64,
    folder: tempfile::TempDir,
}

impl Chromium {
    /// With a window `width` CSS pixels wide. `None` if Chromium is not installed.
    pub fn start(width: u32) -> Option<Self> {
        let program = crate::testing::program("chromium")?;
        let folder = tempfile::tempdir().unwrap();
        let user = Command::new("id").arg("-u").output();
        let is_root = user.is_ok_and(|it| it.stdout.trim_ascii() == b"0");
        let profile = folder.path().join("profile");
        let mut child = Command::new("sh")
            .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 <&- >/dev/null 2>&1"#])
            .arg(program)
            .args(FLAGS)
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, messages) = channel();
        let pipe = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            let mut texts = pipe.split(0).map_while(Result::ok);
            texts.try_for_each(|text| sender.send(serde_json::from_slice(&text).unwrap()))
        });
        let mut browser = Self {
            child,
            messages,
            session: None,
            calls: 0,
            loads: 0,
            folder,
        };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let tab = json!({"targetId": tab["targetId"], "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", tab)["sessionId"].take());
        let is_phone = width < 600;
        let screen =
            json!({"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": is_phone});
        browser.call("Emulation.setDeviceMetricsOverride", screen);
        browser.call(
            "Emulation.setTouchEmulationEnabled",
            json!({"enabled": is_phone}),
        );
        browser.call("Runtime.enable", json!({}));
        browser.call("Page.enable", json!({}));
        Some(browser)
    }

    fn send(&mut self, method: &str, params: Value) -> std::io::Result<()> {
        self.calls += 1;
        let mut message = json!({"id": self.calls, "method": method, "params": params});
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        let pipe = self.child.stdin.as_mut().unwrap();
        pipe.write_all(format!("{message}\0").as_bytes())
    }

    /// Any script of the page that throws fails the test.
    fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(PATIENCE).unwrap();
        assert_ne!(message["method"], "Runtime.exceptionThrown", "{message:#}");
        self.loads += u64::from(message["method"] == "Page.loadEventFired");
        message
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params).unwrap();
        loop {
            let mut message = self.receive();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
        }
    }

    /// `fragment` is empty, or starts with `#`. Scripts may then use what `senses.js` defines.
    pub fn open(&mut self, page: &str, fragment: &str) {
        self.eval("0");
        let (loads, name) = (self.loads, format!("{}.html", self.calls));
        let file = self.folder.path().join(name);
        std::fs::write(&file, page).unwrap();
        let url = format!("file://{}{fragment}", file.display());
        self.call("Page.navigate", json!({"url": url}));
        while self.loads == loads {
            self.receive();
        }
        self.eval(include_str!("senses.js"));
        self.eval(TWO_FRAMES);
    }

    pub fn eval(&mut self, script: &str) -> Value {
        let params = json!({"expression": script, "returnByValue": true, "awaitPromise": true});
        let mut reply = self.call("Runtime.evaluate", params);
        assert!(reply["exceptionDetails"].is_null(), "{script}: {reply:#}");
        reply["result"]["value"].take()
    }

    /// The two numbers that `script` gives.
    pub fn point(&mut self, script: &str) -> [f64; 2] {
        serde_json::from_value(self.eval(script)).unwrap()
    }

    pub fn press(&mut self, keys: &str) {
        for key in keys.split(' ') {
            for kind in ["rawKeyDown", "keyUp"] {
                self.call("Input.dispatchKeyEvent", json!({"type": kind, "key": key}));
            }
        }
        self.eval(TWO_FRAMES);
    }

    fn mouse(&mut self, kind: &str, button: &str, [x, y]: [f64; 2]) {
        let event = json!({"type": kind, "x": x, "y": y, "button": button, "clickCount": 1});
        self.call("Input.dispatchMouseEvent", event);
        self.eval(TWO_FRAMES);
    }

    pub fn hover(&mut self, at: [f64; 2]) {
        self.mouse("mouseMoved", "none", at);
    }

    /// In the middle of the element that `script` gives.
    pub fn click(&mut self, script: &str) {
        let at = self.point(&format!("reach({script})"));
        self.hover(at);
        self.mouse("mousePressed", "left", at);
        self.mouse("mouseReleased", "left", at);
    }

    /// Two fingers on either side of a point, which go from one distance to another.
    pub fn pinch(&mut self, [x, y]: [f64; 2], from: f64, to: f64) {
        for step in 0..=8 {
            let half = (from + (to - from) * f64::from(step) / 8.0) / 2.0;
            let fingers =
                json!([{"id": 0, "x": x - half, "y": y}, {"id": 1, "x": x + half, "y": y}]);
            let kind = if step == 0 { "touchStart" } else { "touchMove" };
            self.call(
                "Input.dispatchTouchEvent",
                json!({"type": kind, "touchPoints": fingers}),
            );
            self.eval(TWO_FRAMES);
        }
        self.call(
            "Input.dispatchTouchEvent",
            json!({"type": "touchEnd", "touchPoints": []}),
        );
        self.eval(TWO_FRAMES);
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        self.session = None;
        if std::thread::panicking() || self.send("Browser.close", json!({})).is_err() {
            let _ = self.child.kill();
        }
        let _ = self.child.wait();
    }
}

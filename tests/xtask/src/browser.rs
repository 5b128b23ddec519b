//! Drives headless Chromium, to test the pages that the tools write.
//!
//! It speaks the DevTools protocol over a pair of pipes, so it opens no port. Input goes through the browser as a
//! person's would. A page that throws an exception or asks for anything but itself fails its test.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use serde_json::{Value, json};

use crate::process::Invocation;

/// A browser that hangs is ended after this long, which ends the wait for its answer.
const LIFE_SECONDS: &str = "600";
const FLAGS: &[&str] = &[
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

/// A browser with one tab.
pub struct Browser {
    process: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
    last_request: u64,
    session: Option<String>,
    /// What the page has asked for since it was opened, itself first.
    fetched: Vec<String>,
}

impl Browser {
    /// Starts a browser whose profile and log are in `folder`.
    pub fn start(folder: &Path) -> Result<Self> {
        let is_root = Invocation::new("id").arg("-u").run_tool(folder)?.trim() == "0";
        // Chromium reads requests from descriptor 3 and answers on 4.
        let mut process = Command::new("sh")
            .args(["-c", r#"exec "$@" 3<&0 4>&1 </dev/null >chromium.log 2>&1"#, "sh"])
            .args(["timeout", LIFE_SECONDS, "chromium"])
            .args(FLAGS)
            .arg(format!("--user-data-dir={}", folder.join("profile").display()))
            .args(is_root.then_some("--no-sandbox"))
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (requests, answers) = process.stdin.take().zip(process.stdout.take()).context("no pipes")?;
        let answers = BufReader::new(answers);
        let mut browser =
            Self { process, requests, answers, last_request: 0, session: None, fetched: Vec::new() };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }))?;
        let session =
            browser.call("Target.attachToTarget", json!({ "targetId": tab["targetId"], "flatten": true }))?;
        browser.session = session["sessionId"].as_str().map(String::from);
        for domain in ["Page", "Runtime", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}))?;
        }
        browser.resize(1440, 860)?;
        Ok(browser)
    }

    /// Loads a file, and waits until it is drawn.
    pub fn open(&mut self, page: &Path) -> Result<()> {
        self.fetched.clear();
        let encoded = page.to_string_lossy().replace('%', "%25").replace('#', "%23").replace('?', "%3f");
        let opened = self.call("Page.navigate", json!({ "url": format!("file://{encoded}") }))?;
        ensure!(opened["errorText"].is_null(), "cannot open {}: {}", page.display(), opened["errorText"]);
        self.evaluate("document.readyState == 'complete' || new Promise(done => onload = () => done())")?;
        self.settle()
    }

    pub fn resize(&mut self, width: u32, height: u32) -> Result<()> {
        let size = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size).map(drop)
    }

    /// Sets the system's preference.
    pub fn prefer_dark(&mut self, is_dark: bool) -> Result<()> {
        let feature =
            json!({ "name": "prefers-color-scheme", "value": if is_dark { "dark" } else { "light" } });
        self.call("Emulation.setEmulatedMedia", json!({ "features": [feature] })).map(drop)
    }

    /// The value of a JavaScript expression, or of the promise that it gives.
    pub fn evaluate(&mut self, expression: &str) -> Result<Value> {
        let request = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut answer = self.call("Runtime.evaluate", request)?;
        let thrown = &answer["exceptionDetails"];
        ensure!(thrown.is_null(), "`{expression}` threw {}", thrown["exception"]["description"]);
        Ok(answer["result"]["value"].take())
    }

    /// The text of each element that a selector matches.
    pub fn texts(&mut self, selector: &str) -> Result<Vec<String>> {
        let all = format!("[...document.querySelectorAll({})].map(it => it.textContent)", json!(selector));
        Ok(serde_json::from_value(self.evaluate(&all)?)?)
    }

    /// Moves the mouse over the first match of `selector` that holds `text`.
    pub fn point_at(&mut self, selector: &str, text: &str) -> Result<()> {
        self.mouse(selector, text, &["mouseMoved"])
    }

    pub fn click(&mut self, selector: &str, text: &str) -> Result<()> {
        self.mouse(selector, text, &["mouseMoved", "mousePressed", "mouseReleased"])
    }

    /// Presses a character, or a key by its name in the DOM, such as `ArrowDown`.
    pub fn press(&mut self, key: &str) -> Result<()> {
        let text = if key == "Enter" {
            "\r"
        } else if key.chars().count() == 1 {
            key
        } else {
            ""
        };
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({ "type": kind, "key": key, "text": text }))?;
        }
        self.settle()
    }

    /// Saves a picture of the window as `target/xtask/screenshots/NAME.png`.
    pub fn screenshot(&mut self, name: &str) -> Result<()> {
        let picture = self.call("Page.captureScreenshot", json!({}))?;
        let bytes =
            base64::prelude::BASE64_STANDARD.decode(picture["data"].as_str().context("no picture")?)?;
        let folder = crate::folders::target().join("xtask/screenshots");
        std::fs::create_dir_all(&folder)?;
        Ok(std::fs::write(folder.join(format!("{name}.png")), bytes)?)
    }

    fn mouse(&mut self, selector: &str, text: &str, events: &[&str]) -> Result<()> {
        let place = self.evaluate(&format!(
            "{{ const found = [...document.querySelectorAll({})].find(it => it.textContent.includes({}));
                found?.scrollIntoView({{ block: 'nearest' }});
                const box = found?.getBoundingClientRect();
                box && [box.left + Math.min(box.width / 2, 20), box.top + box.height / 2] }}",
            json!(selector),
            json!(text)
        ))?;
        ensure!(place.is_array(), "the page has no `{selector}` with the text {text:?}");
        for event in events {
            let button = if *event == "mouseMoved" { "none" } else { "left" };
            let event =
                json!({ "type": event, "x": place[0], "y": place[1], "button": button, "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event)?;
        }
        self.settle()
    }

    fn settle(&mut self) -> Result<()> {
        self.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done())))")
            .map(drop)
    }

    fn call(&mut self, method: &str, parameters: Value) -> Result<Value> {
        self.last_request += 1;
        let mut request = json!({ "id": self.last_request, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            request["sessionId"] = session.as_str().into();
        }
        self.requests.write_all(format!("{request}\0").as_bytes())?;
        loop {
            let mut bytes = Vec::new();
            self.answers.read_until(0, &mut bytes)?;
            ensure!(bytes.pop() == Some(0), "Chromium ended during {method}; see chromium.log");
            let mut message: Value = serde_json::from_slice(&bytes)?;
            if message["id"] == self.last_request {
                ensure!(message["error"].is_null(), "{method} failed: {}", message["error"]);
                return Ok(message["result"].take());
            }
            self.notice(&message)?;
        }
    }

    fn notice(&mut self, event: &Value) -> Result<()> {
        let details = &event["params"];
        match event["method"].as_str() {
            Some("Runtime.exceptionThrown") => {
                bail!("the page threw {}", details["exceptionDetails"]["exception"]["description"])
            }
            Some("Page.javascriptDialogOpening") => bail!("the page opened a dialog: {}", details["message"]),
            Some("Network.requestWillBeSent") => {
                let address =
                    details["request"]["url"].as_str().filter(|address| !address.starts_with("data:"));
                self.fetched.extend(address.map(String::from));
                ensure!(self.fetched.len() <= 1, "the page is not self-contained: {:?}", self.fetched);
            }
            _ => {}
        }
        Ok(())
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.session = None;
        drop(self.call("Browser.close", json!({})));
        drop(self.process.wait());
    }
}

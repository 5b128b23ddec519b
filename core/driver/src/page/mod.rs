//! A report as one HTML file that needs nothing else, and in which users' text stays text.
//!
//! The markup, the style and the script are ours and constant. All that varies travels as one block of JSON, which
//! the script shows through `textContent`. The page's policy forbids the network.

use alloc::format;
use alloc::string::String;

use serde_json::Value;

/// The constant parts of a page.
pub(crate) struct Page {
    /// What is inside `<body>`.
    pub(crate) markup: &'static str,
    /// Follows `base.css`.
    pub(crate) style: &'static str,
    /// These follow `base.js`, in one scope.
    pub(crate) scripts: &'static [&'static str],
}

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

impl Page {
    /// The page, whose script gets `data` from `pageData()`.
    pub(crate) fn render(&self, title: &str, data: &Value) -> String {
        let title = title.replace('&', "&amp;").replace('<', "&lt;");
        // JSON has `<` only in strings, and without one nothing can end the element or open a comment in it.
        let data = format!("{data}").replace('<', "\\u003c");
        let (base_style, base_script) = (include_str!("base.css"), include_str!("base.js"));
        let Self { markup, style, scripts } = self;
        let page = format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <link rel=\"icon\" href=\"data:,\">\n<title>{title}</title>\n<style>\n{base_style}{style}</style>\n</head>\n\
             <body>\n{markup}<script type=\"application/json\" id=\"data\">{data}</script>\n\
             <script>\n\"use strict\";\n{base_script}{}</script>\n</body>\n</html>\n",
            scripts.concat()
        );
        // A checkout with CRLF must give the same bytes.
        page.replace('\r', "")
    }
}

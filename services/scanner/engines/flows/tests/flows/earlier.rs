//! What is checked or set up before a function runs, with no call that leads from there to it.

use smith_finding::Severity;

use crate::{assert_marked, scan};

#[test]
fn middleware_checks_a_request_for_the_routes_that_it_is_on() {
    let source = r#"const cp = require("child_process"), app = require("express")();
function strict(req, res, next) { if (!/^\w+$/.test(req.params.name)) return res.end(); next(); }
function lenient(req, res, next) { if (!/^\w+$/.test(req.params.name)) console.log("odd"); next(); }
function failing(req, res, next) { if (/^\w+$/.test(req.params.name)) next(); else next(new Error()); }
function shared(req, res) {
  cp.exec("ls " + req.params.name); //!
}
app.get("/a/:name", strict, (req, res) => {
  cp.exec("ls " + req.params.name);
  cp.exec("ls " + req.query.name); //!
});
app.get("/b/:name", lenient, (req, res) => {
  cp.exec("ls " + req.params.name); //!
});
app.get("/c/:name", failing, (req, res) => { cp.exec("ls " + req.params.name); });
app.get("/d/:name", strict, shared);
app.get("/e/:name", shared);"#;
    assert_marked(&[("app.js", source)]);
}

#[test]
fn unknown_middleware_that_is_named_like_a_validator_is_a_guess() {
    for (middleware, severity) in
        [("validate(shape)", Severity::Medium), ("compress()", Severity::Critical)]
    {
        let source = format!(
            "const cp = require('child_process'), app = require('express')();
            app.get('/a', {middleware}, (req, res) => cp.exec('ls ' + req.query.name));"
        );
        assert_eq!(scan(&[("app.js", source)]).findings[0].severity, severity, "{middleware}");
    }
}

#[test]
fn a_pattern_in_a_route_is_read_for_what_it_lets_through() {
    let go = r#"package main
import ("net/http"; "os/exec"; "github.com/gorilla/mux")
func main() { r := mux.NewRouter(); r.HandleFunc("/a/{id:[0-9]+}/{rest:[!-~]+}", view) }
func view(w http.ResponseWriter, r *http.Request) {
  exec.Command("sh", "-c", "ls " + mux.Vars(r)["id"])
  exec.Command("sh", "-c", "ls " + mux.Vars(r)["rest"]) //!
}"#;
    let javascript = r#"const cp = require("child_process"), app = require("express")();
app.get("/a/:id(\\d+)/:rest", (req, res) => {
  cp.exec("ls " + req.params.id);
  cp.exec("ls " + req.params.rest); //!
  cp.exec("ls " + req.query.id); //!
});"#;
    assert_marked(&[("main.go", go), ("app.js", javascript)]);
}

#[test]
fn a_parser_in_a_field_has_the_settings_that_its_class_gives_it() {
    let source = r#"import javax.xml.parsers.*;
public class Feeds {
  static final SAXParserFactory STRICT = SAXParserFactory.newInstance();
  static final SAXParserFactory PLAIN = SAXParserFactory.newInstance();
  static { STRICT.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true); }
  final DocumentBuilderFactory own;
  public Feeds() { this(1); }
  Feeds(int version) { own = DocumentBuilderFactory.newInstance(); own.setAttribute(XMLConstants.ACCESS_EXTERNAL_DTD, ""); }
  public void read(java.io.InputStream feed) throws Exception {
    STRICT.newSAXParser().parse(feed, null);
    own.newDocumentBuilder().parse(feed);
    PLAIN.newSAXParser().parse(feed, null); //!
  }
}"#;
    assert_marked(&[("pom.xml", "<project/>"), ("src/main/java/Feeds.java", source)]);
}

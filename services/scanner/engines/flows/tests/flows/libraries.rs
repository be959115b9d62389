//! What counts as input in a package with no entry points.

use crate::assert_marked;

#[test]
fn what_a_constructor_keeps_is_input_for_a_command_and_not_for_a_query() {
    let source = "\
const cp = require('child_process'), db = require('pg').Pool()
function Report(title) { this.title = title }
Report.prototype.print = function () { cp.exec('print ' + this.title) } //!
function page(id) { this.id = id }
page.prototype = { open: function () { cp.exec('open ' + this.id) } } //!
class Mirror {
  constructor(options) { this.remote = options.remote; this.binary = options.binary }
  pull() { cp.exec('git pull ' + this.remote) } //!
  version() { cp.exec(this.binary + ' --version') }
  count() { db.query('select count(*) from ' + this.remote) }
}
module.exports = { Report, Mirror }";
    assert_marked(&[("package.json", "{}"), ("index.js", source)]);
}

#[test]
fn a_caller_may_choose_the_folder_and_not_what_is_put_under_it() {
    let source = "\
import os
def read_index(shelf):
    return open(os.path.join(shelf, 'index'))
def read_book(name):
    return open(os.path.join('/srv/books', name)) #!";
    assert_marked(&[("setup.py", ""), ("books.py", source)]);
}

#[test]
fn a_server_in_an_example_leaves_a_package_a_library() {
    let library = "exports.stop = port => require('child_process').exec('stop ' + port) //!";
    let example = "require('http').createServer((req, res) => res.end())";
    assert_marked(&[("package.json", "{}"), ("index.js", library), ("example.js", example)]);
}

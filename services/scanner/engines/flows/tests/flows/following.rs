//! The ways that data takes through a program. A line marked `!` must have a finding of Medium or
//! worse, and no other line may.

use crate::assert_marked;

#[test]
fn a_change_through_one_name_is_seen_through_the_others() {
    assert_marked(&[
        (
            "a.py",
            "import os\nfrom flask import request\ndef view():
    job = {'steps': []}
    steps, other = job['steps'], []
    steps.append(request.args['a'])
    os.system(job['steps'][0])  #!
    os.system(' '.join(other))",
        ),
        (
            "a.js",
            "const fresh = () => ({ text: '1' });\nfunction view(req, res) {
  const first = fresh(), second = fresh(), same = first;
  same.text = req.query.a;
  eval(first.text); //!
  eval(second.text);\n}",
        ),
        (
            "A.java",
            "class A { void view(HttpServletRequest request) {
  StringBuilder line = new StringBuilder(\"ls \"), same = line;
  same.append(request.getParameter(\"a\"));
  Runtime.getRuntime().exec(line.toString()); //!\n} }",
        ),
        (
            "a.go",
            "package main\nimport (\"net/http\"; \"os/exec\")
func fill(r *http.Request, out *string) { *out = r.FormValue(\"a\") }
func view(r *http.Request) {
  var first, second, third string
  pointer := &first
  *pointer = r.FormValue(\"a\")
  fill(r, &second)
  exec.Command(first) //!
  exec.Command(second) //!
  exec.Command(third)\n}",
        ),
    ]);
}

#[test]
fn a_static_field_belongs_to_its_class() {
    assert_marked(&[(
        "A.cs",
        "class Last { public static string Name; }
class Fixed { public static string Name = \"df\"; }
class Runner {
  public static void RunLast() => Process.Start(Last.Name); //!
  public static void RunFixed() => Process.Start(Fixed.Name);
}
class JobsController : Controller {
  public void Run(string name) { Last.Name = name; Runner.RunLast(); Runner.RunFixed(); }
}",
    )]);
}

#[test]
fn a_call_reaches_every_override_and_the_overload_that_fits() {
    let mut source =
        "class Step { void run(String text) { } }\nclass Box { String text; }\n".to_owned();
    for number in 0..40 {
        source += &format!("class Quiet{number} extends Step {{ void run(String text) {{ }} }}\n");
    }
    source += "class Loud extends Step { void run(String text) { Class.forName(text); } } //!
class Web {
  Step step;
  void show(Box box) { Runtime.getRuntime().exec(box.text); }
  void show(String text) { new FileReader(text); } //!
  @GetMapping(\"/a\") void view(String text) { step.run(text); show(text); }
}";
    assert_marked(&[
        ("Web.java", &source),
        (
            "a.go",
            "package main\nimport (\"net/http\"; \"os\")
type Store interface{ Read(name string) }
type Disk struct{}
func (Disk) Read(name string) { os.Open(name) } //!
func view(store Store, r *http.Request) { store.Read(r.FormValue(\"a\")) }",
        ),
    ]);
}

#[test]
fn a_function_is_found_in_a_registry_or_by_its_name() {
    assert_marked(&[
        (
            "a.py",
            "import os\nfrom flask import request\nTOOLS = {}
def tool(name):
    def add(function):
        TOOLS[name] = function
        return function
    return add
@tool('ping')
def ping(host):
    os.system('ping ' + host)  #!
def unlisted(host):
    os.system('dig ' + host)
class Shell:
    def do_list(self, folder):
        os.listdir(folder)  #!
    def other(self, folder):
        os.rmdir(folder)
    def view(self):
        TOOLS.get(request.args['tool'])(request.args['host'])
        getattr(self, 'do_' + request.args['verb'])(request.args['folder'])",
        ),
        (
            "a.js",
            "const handlers = new Map();
function on(name, handler) { handlers.set(name, handler); }
on('sum', (text) => eval(text)); //!
function withText(req, use) { use(req.body.text); }
function view(req, res) {
  handlers.get(req.query.name)(req.query.text);
  withText(req, (text) => new RegExp(text)); //!\n}",
        ),
    ]);
}

#[test]
fn what_middleware_keeps_reaches_the_handler() {
    assert_marked(&[
        ("a.js", "app.use((req, res, next) => { res.locals.sum = req.query.a; res.locals.fixed = '1'; next(); });
app.get('/a', (req, res) => eval(res.locals.sum)); //!
app.get('/b', (req, res) => eval(res.locals.fixed));"),
        ("a.py", "import os\nfrom flask import g, request
def before():
    g.host = request.headers['X-Host']
def view():
    os.system('ping ' + g.host)  #!"),
        ("A.java", "class Before { void doFilter(ServletRequest request) { request.setAttribute(\"a\", request.getParameter(\"a\")); } }
class View { void doGet(HttpServletRequest request) {
  Class.forName((String) request.getAttribute(\"a\")); //!
  Class.forName((String) request.getAttribute(\"b\"));\n} }"),
        ("A.cs", "class Before { void Invoke(HttpContext context) { context.Items[\"a\"] = context.Request.Query[\"a\"]; } }
class View { void Get(HttpContext context) => Process.Start((string) context.Items[\"a\"]); } //!"),
        ("a.go", "package main\nimport (\"context\"; \"net/http\"; \"os\")
func before(r *http.Request) { next(r.WithContext(context.WithValue(r.Context(), fileKey, r.FormValue(\"a\")))) }
func view(r *http.Request) { os.Open(r.Context().Value(fileKey).(string)) } //!"),
    ]);
}

#[test]
fn a_stored_row_is_followed_into_a_template_that_does_not_escape() {
    let app = |setting: &str| {
        format!(
            "from flask import Flask, render_template\napp = Flask(__name__)\n{setting}
@app.get('/notes')
def notes():
    return render_template('notes.html', notes=Note.query.all())"
        )
    };
    let page = "{% for note in notes %}\n<a id=\"{{ note.id }}\">\n{{ note.text }}</a>";
    assert_marked(&[("app.py", &app("")), ("templates/notes.html", page)]);
    assert_marked(&[
        ("app.py", &app("app.jinja_env.autoescape = False  #!")),
        ("templates/notes.html", &format!("{page} //!")),
    ]);
}

#[test]
fn a_check_counts_from_a_flag_a_list_a_loop_or_a_schema() {
    assert_marked(&[
        ("a.py", "import os\nfrom flask import request
def flagged():
    name, other, is_good = request.args['a'], request.args['b'], False
    if name.isalnum():
        is_good = True
    if is_good:
        os.system('ls ' + name)
        os.system('ls ' + other)  #!
def listed():
    name, errors = request.args['a'], []
    if not name.isalnum():
        errors.append('name')
    if not request.args['b']:
        errors.append('other')
    if len(errors) > 0:
        return os.system('echo ' + name)  #!
    os.system('ls ' + name)
def looped():
    name = request.args['a']
    for letter in name:
        if letter not in 'abc':
            return
    os.system('ls ' + name)"),
        ("a.js", "const schema = 1;
app.get('/a', { schema: { querystring: { properties: { n: { type: 'integer' }, s: { type: 'string' } } } } }, (req, res) => {
  eval(req.query.n);
  eval(req.query.s); //!
});
app.get('/b', query('n').trim().isInt(), (req, res) => validationResult(req).isEmpty() && eval(req.query.n));
app.get('/c', query('n').isInt(), (req, res) => eval(req.query.n)); //!"),
        ("a.go", "package main\nimport (\"os/exec\"; \"github.com/gin-gonic/gin\")
type Job struct { Tool string `binding:\"oneof=df du\"`; Other string }
func view(c *gin.Context) {
  var job Job
  c.BindJSON(&job)
  exec.Command(job.Tool)
  exec.Command(job.Other) //!\n}"),
    ]);
}

#[test]
fn a_check_on_something_else_proves_nothing() {
    assert_marked(&[(
        "a.js",
        "const fs = require('fs'), path = require('path');
function view(req, res) {
  const name = req.query[keys.name], kind = req.query[keys.kind];
  if (!/^\\w+$/.test(kind) || kindOf(name) !== 'image' || fs.statSync(name).isDirectory()) return;
  path.resolve(__dirname);
  if (name.startsWith('images/')) fs.readFileSync(name); //!
  fs.readFileSync('/srv/' + name.replaceAll('../', '')); //!
  fs.readFileSync(kind);\n}",
    )]);
}

#[test]
fn a_library_is_reported_for_what_it_builds_and_not_for_what_it_is_asked_to_run() {
    let library = "const { exec } = require('child_process');
exports.say = (text) => exec('say ' + text); //!
exports.run = (line) => exec(line);
exports.sudo = (command) => exec('sudo ' + command);
function unexported(text) { exec('echo ' + text); }
exports.merge = function merge(target, source) {
  for (const key in source) {
    if (typeof source[key] === 'object') merge(target[key], source[key]);
    else target[key] = source[key]; //!
  }
};
exports.carefully = function carefully(target, source) {
  for (const key in source) {
    if (key === '__proto__') continue;
    if (typeof source[key] === 'object') carefully(target[key], source[key]);
    else target[key] = source[key];
  }
};";
    assert_marked(&[("package.json", "{}"), ("index.js", library)]);
    let unmarked = library.replace("//!", "");
    assert_marked(&[("index.js", &unmarked)]);
    assert_marked(&[
        ("package.json", "{}"),
        ("index.js", &unmarked),
        ("app.js", "app.get('/a', (req, res) => 1);"),
    ]);
    assert_marked(&[
        ("pyproject.toml", ""),
        (
            "tools.py",
            "import os\ndef say(text):\n    os.system('say ' + text)  #!\ndef _hum(text):\n    os.system('hum ' + text)",
        ),
    ]);
}

#[test]
fn a_call_on_a_typescript_interface_reaches_its_implementations() {
    assert_marked(&[(
        "a.ts",
        "interface Runner { run(code: string): void; }
class Local implements Runner { run(code: string) {
  eval(code); //!\n} }
function view(req: Request, res: Response, runner: Runner) { runner.run(req.query.a); }",
    )]);
}

#[test]
fn a_name_is_found_through_a_large_barrel_whose_files_import_it_too() {
    let barrel: String = (0..12).map(|n| format!("export * from './m{n}';\n")).collect();
    let user = "import { run } from './index';\nfunction view(req, res) { run(req.query.a); }";
    let names: Vec<_> = (0..11).map(|n| format!("m{n}.js")).collect();
    let mut files: Vec<_> = names.iter().map(|name| (name.as_str(), user)).collect();
    files.extend([
        ("index.js", barrel.as_str()),
        ("m11.js", "export function run(code) {\n  eval(code); //!\n}"),
    ]);
    assert_marked(&files);
}

#[test]
fn a_method_with_a_distinctive_name_is_reached_through_a_librarys_object() {
    let source = "\
import os
from flask import request, current_app
class Shelf:
    def remove_old_books(self, name):
        os.system('rm ' + name) #!
    def remove(self, name):
        os.system('rm ' + name)
def view():
    current_app.shelf.remove_old_books(request.args['a'])
    current_app.shelf.remove(request.args['a'])";
    assert_marked(&[("app.py", source)]);
}

#[test]
fn a_captured_variable_keeps_its_data_where_a_branch_does_not_overwrite_it() {
    let source = "\
const fs = require('fs')
function view(req, res) {
  let page = req.query.page, other = req.query.other
  load().then(() => {
    if (isEmpty()) page = 'index'
    other = 'index'
    fs.readFile(page) //!
    fs.readFile(other)
  })
}";
    assert_marked(&[("app.js", source)]);
}

#[test]
fn data_is_followed_into_a_task_and_through_copied_properties() {
    let source = r#"import org.springframework.beans.BeanUtils;
class Files {
  ExecutorService workers;
  static class Order { String name; String getName() { return name; } }
  static class Removal implements Runnable {
    final String name;
    Removal(String name) { this.name = name; }
    public void run() { new File("/srv/" + name).delete(); } //!
  }
  @PostMapping("/a") void remove(@RequestBody Order sent) {
    Order copy = new Order();
    BeanUtils.copyProperties(sent, copy);
    workers.submit(new Removal(copy.getName()));
  }
}"#;
    crate::assert_marked(&[("Files.java", source)]);
}

#[test]
fn a_method_with_other_parameters_does_not_implement_a_go_interface() {
    let source = r#"package main
import ("net/http"; "os")
type Albums interface { Drop(id string) }
type albums struct{}
func (albums) Drop(id string) { os.Remove("/albums/" + id) } //!
type files struct{}
func (files) Drop(kind string, id int) { os.Remove("/files/" + kind) }
type server struct{ albums Albums }
func (s server) view(w http.ResponseWriter, r *http.Request) { s.albums.Drop(r.FormValue("a")) }"#;
    crate::assert_marked(&[("main.go", source)]);
}

#[test]
fn what_a_request_sends_is_not_the_answer_that_its_callback_gets() {
    let source = "\
const id = new URLSearchParams(location.search).get('id');
$.get('/part', { id }, (answer) => $('main').html(answer));
$('main').html(id); //!";
    crate::assert_marked(&[("page.js", source)]);
}

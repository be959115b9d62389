# Each line marked `finding:` must be reported, and no other. `clean:` names a near miss.
examples:
  - name: commands
    files:
      src/main.rs: |
        use axum::extract::Path;
        use std::process::Command;
        async fn run(Path(name): Path<String>) {
            Command::new(&name).output(); // finding: command-injection
            Command::new("sh").arg("-c").arg(format!("ls {name}")); // finding: command-injection
            Command::new("bash").args(["-c", &name]); // finding: command-injection
            Command::new("ls").arg(&name).output(); // clean: command-injection
            clap::Command::new(&name); // clean: command-injection
            let mut git = tokio::process::Command::new("git");
            git.current_dir("/srv").arg("clone");
            git.arg(&name); // finding: argument-injection
            Command::new("git").arg("commit").arg("-m").arg(&name); // clean: argument-injection
            Command::new("git").args(["clone", "--"]).arg(&name).status(); // clean: argument-injection
        }

  - name: paths and their checks
    files:
      src/main.rs: |
        use axum::extract::Path as Segment;
        use std::fs::{self, File};
        use std::path::{Component, Path, PathBuf};
        fn checked(name: &str) -> Result<(), Error> {
            if name.contains("..") || name.starts_with('/') {
                return Err(Error::Outside);
            }
            Ok(())
        }
        async fn plain(Segment(name): Segment<String>) {
            let mut path = PathBuf::from("/srv");
            path.push(&name);
            File::open(&path); // finding: path-traversal
            File::open(Path::new("/srv").join(Path::new(&name).file_name().unwrap())); // clean: path-traversal
        }
        async fn by_helper(Segment(name): Segment<String>) -> Result<(), Error> {
            checked(&name)?;
            fs::read(Path::new("/srv").join(name)) // clean: path-traversal
        }
        async fn by_dots_alone(Segment(name): Segment<String>) {
            if !name.contains("..") {
                fs::read(Path::new("/srv").join(name)); // finding: path-traversal
            }
        }
        async fn by_start(Segment(name): Segment<String>, root: PathBuf) {
            let path = root.join(name);
            if path.starts_with(&root) {
                fs::read(&path); // finding: path-traversal
            }
            let Ok(path) = path.canonicalize() else { return };
            if path.starts_with(&root) {
                fs::read(&path); // clean: path-traversal
            }
        }
        async fn by_components(Segment(name): Segment<String>) {
            let path = Path::new(&name);
            if path.components().all(|part| matches!(part, Component::Normal(_))) {
                fs::read(path); // clean: path-traversal
            }
            let mut rebuilt = PathBuf::new();
            for part in path.components() {
                match part {
                    Component::Normal(part) => rebuilt.push(part),
                    _ => {}
                }
            }
            fs::read(rebuilt); // clean: path-traversal
        }
      src/probe.rs: |
        use axum::extract::Path;
        async fn has(Path(name): Path<String>, Path(number): Path<u32>) {
            std::fs::metadata(format!("/srv/{number}")); // clean: path-probe
            std::fs::metadata(format!("/srv/{name}")); // finding: path-probe
        }

  - name: archives
    files:
      src/main.rs: |
        use std::{fs::File, path::Path};
        fn unzip(file: File, folder: &Path) -> Result<()> {
            let mut archive = zip::ZipArchive::new(file)?;
            for index in 0..archive.len() {
                let entry = archive.by_index(index)?;
                File::create(folder.join(entry.name()))?; // finding: path-traversal
                File::create(folder.join(entry.enclosed_name().unwrap()))?; // clean: path-traversal
            }
            Ok(())
        }
        fn untar(file: File, folder: &Path) -> Result<()> {
            for entry in tar::Archive::new(file).entries()? {
                let mut entry = entry?;
                entry.unpack(folder.join(entry.path()?))?; // finding: path-traversal
                entry.unpack_in(folder)?; // clean: path-traversal
            }
            Ok(())
        }

  - name: modules, traits and crates
    files:
      server/Cargo.toml: |
        [package]
        name = "server"
      server/src/main.rs: |
        mod store;
        use axum::{Json, Router, extract::State, routing::post};
        use crate::store::{Order, Store};
        struct App { store: Box<dyn Store> }
        enum Job { Fetch { address: String }, Wait(u64) }
        async fn save(State(app): State<std::sync::Arc<App>>, Json(order): Json<Order>) {
            app.store.save(&order);
            acme_shell::commands::list(&order.name);
            work(Job::Fetch { address: order.name.clone() }).await;
        }
        async fn work(job: Job) {
            match job {
                Job::Fetch { address } => _ = reqwest::get(address).await, // finding: ssrf
                Job::Wait(seconds) => _ = reqwest::get(format!("http://clock/{seconds}")).await, // clean: ssrf
            }
        }
        fn app() -> Router {
            Router::new().route("/", post(save))
        }
        #[cfg(test)]
        mod tests {
            fn digest() { md5::compute("x"); }
        }
      server/src/store/mod.rs: |
        mod postgres;
        pub struct Order { pub id: i64, pub name: String }
        pub struct Postgres;
        pub trait Store { fn save(&self, order: &Order); }
      server/src/store/postgres.rs: |
        use super::*;
        impl Store for Postgres {
            fn save(&self, order: &Order) {
                let mut text = String::from("delete from orders where id = ");
                text.push_str(&order.id.to_string());
                sqlx::query(&text).execute(pool); // clean: sql-injection
                write!(text, " and name = '{}'", order.name);
                sqlx::query(&text); // finding: sql-injection
            }
        }
      tools/shell/Cargo.toml: |
        [package]
        name = "acme-shell"
      tools/shell/src/lib.rs: |
        mod run;
        pub use self::run as commands;
      tools/shell/src/run.rs: |
        pub fn list(name: &str) {
            std::process::Command::new("sh").arg("-c").arg("ls ".to_owned() + name); // finding: command-injection
        }

  - name: options and types that wrap others
    files:
      src/main.rs: |
        use axum::extract::Path;
        use hyper::Body;
        struct OrderId(u64);
        fn media_type(extension: &str) -> Option<&'static str> {
            match extension {
                "png" | "gif" => Some("image"),
                _ => None,
            }
        }
        async fn image(Path(id): Path<OrderId>, Path(extension): Path<String>) -> Result<(), Error> {
            std::fs::read(format!("/srv/a.{extension}")); // finding: path-traversal
            media_type(&extension).ok_or(Error::Unknown)?;
            std::fs::read(format!("/srv/{id}.{extension}")) // clean: path-traversal
        }
        fn stored(id: &str) -> Option<String> {
            id.chars().all(|letter| letter.is_ascii_hexdigit()).then(|| format!("/srv/{id}"))
        }
        async fn upload(Path(id): Path<String>) {
            std::fs::read(stored(&id).unwrap()); // clean: path-traversal
        }
        fn listing(entry: std::fs::DirEntry) {
            let name = entry.file_name();
            Body::from(format!("<li>{name}</li>")); // finding: stored-xss
            Body::from(format!("<li>{}</li>", html_escape::encode_text(&name))); // clean: stored-xss
        }

  - name: a variable that hides another
    files:
      src/main.rs: |
        use axum::extract::Path;
        async fn show(Path(name): Path<String>) {
            if let Some(name) = default_name() {
                std::fs::read(name); // clean: path-traversal
            }
            let name = name.trim();
            std::fs::read(name); // finding: path-traversal
        }

  - name: a library
    files:
      Cargo.toml: |
        [package]
        name = "branches"
      src/lib.rs: |
        use std::process::Command;
        pub fn check_out(branch: &str) {
            Command::new("git").arg("checkout").arg(branch).status(); // finding: argument-injection
        }
        pub fn run(command: &str) {
            Command::new("sh").arg("-c").arg(command).status(); // clean: command-injection
        }

  - name: other interpreters
    files:
      src/main.rs: |
        use axum::{extract::Path, response::{Html, Redirect}};
        async fn show(Path(text): Path<String>, lua: mlua::Lua, directory: ldap3::Ldap) {
            tera::Tera::one_off(&text, &context(), true); // finding: template-injection
            tera::Tera::one_off("{{ text }}", &context(), true); // clean: template-injection
            lua.load(&text); // finding: code-injection
            lua.load("return 1"); // clean: code-injection
            directory.search("dc=a", SUBTREE, &format!("(uid={text})"), all()); // finding: ldap-injection
            directory.search("dc=a", SUBTREE, &format!("(uid={})", ldap3::ldap_escape(&text)), all()); // clean: ldap-injection
            sxd_xpath::evaluate_xpath(&page(), &format!("//a[@id='{text}']")); // finding: xpath-injection
            sxd_xpath::evaluate_xpath(&page(), "//a"); // clean: xpath-injection
            fancy_regex::Regex::new(&text); // finding: regex-injection
            regex::Regex::new(&text); // clean: regex-injection
            Html(format!("<b>{text}</b>")); // finding: xss
            Html(format!("<b>{}</b>", html_escape::encode_text(&text))); // clean: xss
            Redirect::to(&text); // finding: open-redirect
            Redirect::to(&format!("/pages/{text}")); // clean: open-redirect
        }

  - name: passwords and settings
    files:
      src/main.rs: |
        use axum::Form;
        use sha2::Sha256;
        struct Account { name: String, password: String }
        async fn enter(Form(account): Form<Account>, saved: Saved) {
            tracing::info!(name = %account.name, "entering"); // clean: password-logged
            tracing::info!("entering with {}", account.password); // finding: password-logged
            Sha256::digest(&account.name); // clean: fast-password-hash
            Sha256::digest(&account.password); // finding: fast-password-hash
            if account.password == saved.password {} // finding: password-in-clear
            if account.name == saved.name {} // clean: password-in-clear
        }
        fn weak(data: &[u8]) {
            md5::compute(data); // finding: weak-hash
            Sha256::digest(data); // clean: weak-hash
            des::Des::new(data); // finding: weak-cipher
            aes_gcm::Aes256Gcm::new(data); // clean: weak-cipher
            let token = fastrand::u64(..); // finding: weak-random
            let delay = fastrand::u64(..); // clean: weak-random
            cookie::Cookie::build("a").secure(false); // finding: insecure-cookie
            cookie::Cookie::build("a").secure(true); // clean: insecure-cookie
            cookie::Cookie::build("a").http_only(false); // finding: script-readable-cookie
            cookie::Cookie::build("a").http_only(true); // clean: script-readable-cookie
            reqwest::Client::builder().danger_accept_invalid_certs(true); // finding: tls-check-off
            reqwest::Client::builder().danger_accept_invalid_certs(false); // clean: tls-check-off
            jsonwebtoken::Validation::default().insecure_disable_signature_validation(); // finding: jwt-check-off
            jsonwebtoken::Validation::default().set_audience(&["a"]); // clean: jwt-check-off
        }

  - name: what a handler believes and tells
    files:
      src/main.rs: |
        use actix_web::{HttpRequest, HttpResponse, web};
        use diesel::prelude::*;
        struct Member { name: String, is_admin: bool }
        async fn answer(request: HttpRequest) {
            request.headers().get("X-Role"); // finding: client-side-authorization
            request.headers().get("X-Theme"); // clean: client-side-authorization
            HttpResponse::Ok().header("Access-Control-Allow-Origin", request.headers().get("Origin")); // finding: reflected-origin
            HttpResponse::Ok().header("Access-Control-Allow-Origin", "https://a.example"); // clean: reflected-origin
            let reset_link = request.headers().get("Host"); // finding: reset-link-from-host
            let home = request.headers().get("Host"); // clean: reset-link-from-host
        }
        async fn join(member: web::Json<Member>) {
            diesel::insert_into(members::table).values(&Member { name: member.name, is_admin: false }); // clean: mass-assignment
            diesel::insert_into(members::table).values(&*member); // finding: mass-assignment
        }
        fn tells(user: Option<Member>) -> Refusal {
            if user.is_none() {
                return Unauthorized("No such user");
            }
            Unauthorized("Wrong password") // finding: account-enumeration
        }
        fn keeps_quiet() -> Refusal {
            Unauthorized("Wrong name or password") // clean: account-enumeration
        }

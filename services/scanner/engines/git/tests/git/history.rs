//! Secrets in history.

use std::sync::atomic::AtomicBool;

use smith_finding::{CommitId, Finding, Origin, Severity, Standing};
use smith_git::{Depth, Error, HistoryOptions, Repository, scan_history};
use smith_source::Excludes;

use crate::fixture::{Fixture, RULES, leak, noise, open, private_key, scan, scan_with, token};

type Place = (String, Option<CommitId>);

fn places(findings: &[Finding]) -> Vec<Place> {
    let place = |finding: &Finding| {
        let commit = finding.secret.clone().unwrap().commit.map(|commit| commit.id);
        (finding.location.as_ref().unwrap().to_string(), commit)
    };
    findings.iter().map(place).collect()
}

fn found(repository: &Repository) -> Vec<Place> {
    places(&scan(repository, Depth::default()).0)
}

fn added(location: &str, commit: &CommitId) -> Place {
    (location.to_owned(), Some(commit.clone()))
}

fn older(location: &str) -> Place {
    (location.to_owned(), None)
}

#[test]
fn a_removed_secret_is_one_masked_finding_at_its_first_commit() {
    let repo = Fixture::new();
    repo.commit("app.py", "import os\n");
    repo.set_clock(1_750_000_000);
    let first = repo.commit("app.py", format!("import os\n{}", leak(1)));
    repo.commit("copy.py", leak(1));
    repo.commit("app.py", "import os\n");
    repo.remove("copy.py");

    let (findings, coverage) = scan(&repo.open(), Depth::default());
    assert_eq!(places(&findings), [added("app.py:2", &first)]);
    assert_eq!(coverage.standing, Standing::Satisfied);
    assert_eq!(coverage.note, "5 commits, 4 file versions");
    let (finding, secret) = (&findings[0], findings[0].secret.clone().unwrap());
    assert_eq!((finding.origin, finding.severity), (Origin::History, Severity::High));
    assert!(finding.title.ends_with(" in git history"));
    assert_eq!(secret.provider.as_deref(), Some("Stripe"));
    assert!(secret.commit.unwrap().date.to_string().starts_with("2025-06-15"));
    assert!(finding.excerpt.as_ref().unwrap().lines.concat().contains("billing = "));
    assert!(!format!("{finding:?}").contains(&token(1)[8..]));
}

#[test]
fn a_key_added_while_resolving_a_conflict_is_blamed_on_the_merge() {
    let repo = Fixture::new();
    repo.commit("app.py", "mode = 0\n");
    repo.git(&["checkout", "-b", "side"]);
    let side = repo.commit("app.py", format!("mode = 1\n{}", leak(1)));
    repo.git(&["checkout", "main"]);
    repo.commit("app.py", "mode = 2\n");
    assert!(!repo.command(&["merge", "side"]).output().unwrap().status.success());
    let merge = repo.commit("app.py", format!("mode = 3\n{}{}", leak(1), leak(2)));
    repo.commit("app.py", "mode = 3\n");
    assert_eq!(found(&repo.open()), [added("app.py:2", &side), added("app.py:3", &merge)]);
}

#[test]
fn a_secret_that_came_and_went_on_a_merged_branch_is_found() {
    let repo = Fixture::new();
    repo.commit("a.py", "a\n");
    repo.git(&["checkout", "-b", "side"]);
    let leaked = repo.commit("b.py", leak(1));
    repo.remove("b.py");
    repo.git(&["checkout", "main"]);
    repo.git(&["merge", "--no-ff", "side"]);
    repo.git(&["branch", "-d", "side"]);
    assert_eq!(found(&repo.open()), [added("b.py:1", &leaked)]);
}

#[test]
fn other_branches_and_tags_are_scanned_on_request() {
    let repo = Fixture::new();
    repo.commit("a.py", "a\n");
    repo.git(&["checkout", "-b", "side"]);
    let branched = repo.commit("b.py", leak(1));
    repo.git(&["checkout", "--detach", "main"]);
    let tagged = repo.commit("c.py", leak(2));
    repo.git(&["tag", "-m", "release", "v1"]);
    repo.git(&["tag", "a-blob", "HEAD:a.py"]);
    repo.git(&["checkout", "main"]);

    let (findings, coverage) = scan(&repo.open(), Depth::default());
    assert_eq!(places(&findings), [added("b.py:1", &branched), added("c.py:1", &tagged)]);
    assert_eq!(coverage.standing, Standing::Satisfied);
    assert_eq!(scan_with(&repo.open(), Depth::All, false, &[]).0, []);
}

#[test]
fn a_wrong_clock_does_not_move_the_blame() {
    let repo = Fixture::new();
    let first = repo.commit("z.py", leak(1));
    repo.set_clock(1_000_000_000);
    repo.git(&["mv", "z.py", "a.py"]);
    repo.commit_all();
    assert_eq!(found(&repo.open()), [added("z.py:1", &first)]);
}

#[test]
fn the_depth_counts_commits_from_the_tip() {
    let repo = Fixture::new();
    let leaked = repo.commit("a.py", leak(1));
    repo.remove("a.py");
    repo.commit("b.py", "b\n");
    let (findings, coverage) = scan(&repo.open(), Depth::Commits(2));
    assert_eq!((findings, coverage.standing), (vec![], Standing::Satisfied));
    assert!(coverage.note.starts_with("the last 2 of 3 commits"), "{}", coverage.note);
    assert_eq!(places(&scan(&repo.open(), Depth::Commits(3)).0), [added("a.py:1", &leaked)]);
}

#[test]
fn a_secret_from_beyond_the_depth_is_not_blamed_on_a_rename_or_a_reformat() {
    let repo = Fixture::new();
    repo.write("kept.py", leak(1));
    repo.write("removed.py", leak(2));
    repo.commit("renamed.py", leak(3));
    let oldest = repo.commit("other.py", "other\n");
    repo.git(&["mv", "renamed.py", "moved.py"]);
    repo.commit("kept.py", format!("  {}", leak(1)));
    repo.remove("removed.py");
    let (findings, _) = scan(&repo.open(), Depth::Commits(3));
    assert_eq!(places(&findings), [older("removed.py:1"), older("renamed.py:1")]);
    assert!(findings[0].description.contains(oldest.short()));
}

#[test]
fn a_shallow_clone_is_partial_and_its_oldest_commit_is_not_blamed() {
    for (depth, expected) in [("--depth=1", vec![]), ("--depth=2", vec![older("gone.py:1")])] {
        let repo = Fixture::new();
        repo.write("gone.py", leak(1));
        repo.commit("kept.py", leak(2));
        repo.commit("other.py", "other\n");
        repo.remove("gone.py");
        let (findings, coverage) = scan(&repo.clone_with(&[depth]), Depth::default());
        assert_eq!(places(&findings), expected);
        assert_eq!(coverage.standing, Standing::Partial);
        assert!(coverage.gaps[0].reason.contains("git fetch --unshallow"));
    }
}

#[test]
fn a_shallow_clone_that_holds_all_that_was_asked_for_is_complete() {
    let repo = Fixture::new();
    let root = repo.commit("a.py", leak(1));
    repo.commit("b.py", "b\n");
    let (findings, coverage) = scan(&repo.clone_with(&["--depth=2"]), Depth::All);
    assert_eq!(places(&findings), [added("a.py:1", &root)]);
    assert_eq!(coverage.standing, Standing::Satisfied);
}

#[test]
fn a_missing_object_is_named_and_the_rest_is_scanned() {
    for lost in ["HEAD~3:old/lost.py", "HEAD~3:old", "HEAD~3^{tree}", "HEAD~3"] {
        let repo = Fixture::new();
        repo.commit("old/lost.py", "lost\n");
        repo.remove("old/lost.py");
        let leaked = repo.commit("a.py", leak(1));
        repo.remove("a.py");
        let id = repo.lose(lost);
        let (findings, coverage) = scan(&repo.open(), Depth::default());
        assert_eq!(places(&findings), [added("a.py:1", &leaked)], "{lost}");
        assert_eq!(coverage.standing, Standing::Partial);
        assert_eq!(coverage.gaps[0].reason, format!("object {id} is missing from this clone"));
    }
}

#[test]
fn a_commit_is_not_blamed_when_its_parents_version_is_missing() {
    for lost in ["HEAD~2:src/a.py", "HEAD~2:src", "HEAD~2"] {
        let repo = Fixture::new();
        repo.commit("src/a.py", leak(1));
        repo.commit("src/a.py", leak(1) + "more\n");
        repo.remove("src/a.py");
        repo.lose(lost);
        assert_eq!(found(&repo.open()), [older("src/a.py:1")], "{lost}");
    }
}

#[test]
fn a_clone_without_old_files_names_only_the_first_of_them() {
    let repo = Fixture::new();
    (0..60).for_each(|number| repo.write(&format!("{number}.txt"), number.to_string()));
    repo.commit_all();
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    let (_, coverage) = scan(&repo.clone_with(&["--bare", "--filter=blob:none"]), Depth::All);
    assert_eq!((coverage.standing, coverage.gaps.len()), (Standing::Partial, 51));
    assert_eq!(coverage.gaps[50].subject, "10 more objects");
}

#[test]
fn a_utf16_file_gives_the_finding_of_its_utf8_twin() {
    let scanned = |encode: fn(String) -> Vec<u8>| {
        let repo = Fixture::new();
        repo.commit("run.ps1", encode("# café\r\n".to_owned()));
        repo.commit("run.ps1", encode(format!("# café\r\n{}", leak(1))));
        let [finding] = scan(&repo.open(), Depth::All).0.try_into().unwrap();
        (finding.fingerprint, finding.location, finding.excerpt)
    };
    let utf16 =
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(scanned(utf16), scanned(String::into_bytes));
}

#[test]
fn a_key_replaced_between_its_header_and_footer_is_a_second_secret() {
    let repo = Fixture::new();
    let first = repo.commit("deploy.pem", private_key(1));
    let second = repo.commit("deploy.pem", private_key(2));
    let third = repo.commit("deploy.pem", private_key(2).replace(&noise(206, 64), &noise(1, 64)));
    let mut expected = [first, second, third].map(|commit| added("deploy.pem:1", &commit));
    let mut found = found(&repo.open());
    expected.sort();
    found.sort();
    assert_eq!(found, expected);
}

#[test]
fn a_password_is_reported_where_it_ranks_highest() {
    let repo = Fixture::new();
    let line = format!("db_password = \"{}\"\n", noise(1, 20));
    repo.commit("tests/test_db.py", &line);
    let low = scan(&repo.open(), Depth::All).0[0].severity;
    assert!(low < Severity::High);
    let promoted = repo.commit("db.py", &line);
    let (findings, _) = scan(&repo.open(), Depth::All);
    assert_eq!(places(&findings), [added("db.py:1", &promoted)]);
    assert!(findings[0].severity > low);
}

#[test]
fn every_kind_of_checkout_has_the_same_history() {
    let repo = Fixture::new();
    repo.commit("a.py", leak(1));
    repo.remove("a.py");
    let expected = scan(&repo.open(), Depth::All);
    assert_eq!(expected.0.len(), 1);
    repo.git(&["worktree", "add", "../linked"]);
    assert_eq!(scan(&open(&repo.beside("linked")), Depth::All), expected);
    assert_eq!(scan(&repo.clone_with(&["--bare"]), Depth::All), expected);
    repo.git(&["gc", "--aggressive"]);
    assert_eq!(scan(&repo.open(), Depth::All), expected);
}

#[test]
fn a_submodules_history_is_named_as_not_scanned() {
    let repo = Fixture::new();
    let first = repo.commit(".gitmodules", "[submodule \"lib\"]\npath = lib\n");
    std::fs::create_dir(repo.root().join("lib")).unwrap();
    repo.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{first},lib")]);
    repo.commit_all();
    let (_, coverage) = scan(&repo.open(), Depth::default());
    let gaps: Vec<_> = coverage.gaps.iter().map(ToString::to_string).collect();
    assert_eq!(gaps, ["lib: a submodule's own history was not scanned"]);
}

#[test]
fn a_repository_with_sha256_ids_is_scanned() {
    let repo = Fixture::init(&["--object-format=sha256"]);
    let leaked = repo.commit("a.py", leak(1));
    assert_eq!(found(&repo.open()), [added("a.py:1", &leaked)]);
}

#[test]
#[ignore = "needs git 2.45"]
fn a_repository_with_a_reftable_is_scanned() {
    for hash in ["--object-format=sha1", "--object-format=sha256"] {
        let repo = Fixture::init(&["--ref-format=reftable", hash]);
        assert_eq!(repo.open().head(), None);
        // Small blocks, so that the names fill several.
        repo.git(&["config", "reftable.blockSize", "512"]);
        let first = repo.commit("a.py", leak(1));
        (0..20).for_each(|number| _ = repo.git(&["tag", "-m", "release", &format!("v{number}")]));
        repo.git(&["checkout", "-b", "dropped"]);
        repo.commit("b.py", leak(2));
        repo.git(&["checkout", "-b", "side", "main"]);
        let side = repo.commit("c.py", leak(3));
        repo.git(&["pack-refs", "--all"]);
        repo.git(&["branch", "-D", "dropped"]);
        repo.git(&["worktree", "add", "../linked", "main"]);

        let linked = open(&repo.beside("linked"));
        assert_eq!((repo.open().branch(), linked.branch()), (Some("side"), Some("main")));
        assert_eq!(found(&linked), [added("a.py:1", &first), added("c.py:1", &side)]);
        for name in ["HEAD", "main", "v9", "side~1"] {
            assert_eq!(linked.resolve(name).unwrap(), first, "{name}");
        }
    }
}

#[test]
fn a_head_that_names_no_commit_does_not_hide_the_other_branches() {
    for branch in ["main", "trunk"] {
        let repo = Fixture::new();
        let leaked = repo.commit("a.py", leak(1));
        repo.git(&["branch", "-M", branch]);
        repo.git(&["symbolic-ref", "HEAD", "refs/heads/unborn"]);
        assert_eq!(found(&repo.open()), [added("a.py:1", &leaked)]);
    }
}

#[test]
fn objects_borrowed_from_another_repository_are_read() {
    let repo = Fixture::new();
    let packed = repo.commit("a.py", leak(1));
    repo.git(&["gc"]);
    let loose = repo.commit("b.py", leak(2));
    repo.git(&["clone", "--shared", ".", "../clone"]);
    let expected = [added("a.py:1", &packed), added("b.py:1", &loose)];
    assert_eq!(found(&open(&repo.beside("clone"))), expected);
}

#[test]
fn a_large_text_is_scanned_and_a_large_binary_is_counted() {
    let repo = Fixture::new();
    repo.write("image.png", vec![0; 100_000]);
    let leaked = repo.commit("dump.sql", leak(1) + &" ".repeat(17 << 20));
    for _loose_then_packed in 0..2 {
        let (findings, coverage) = scan(&repo.open(), Depth::All);
        assert_eq!(places(&findings), [added("dump.sql:1", &leaked)]);
        assert_eq!(coverage.note, "1 commit, 2 file versions (1 binary, left out)");
        repo.git(&["gc"]);
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs root"]
fn a_checkout_that_another_user_owns_is_scanned() {
    let repo = Fixture::new();
    let leaked = repo.commit("a.py", leak(1));
    for folder in [repo.root(), repo.root().join(".git")] {
        std::os::unix::fs::chown(folder, Some(4321), Some(4321)).unwrap();
    }
    assert!(!repo.command(&["log"]).output().unwrap().status.success());
    assert_eq!(found(&repo.open()), [added("a.py:1", &leaked)]);
}

#[test]
fn a_replacement_commit_hides_nothing() {
    let repo = Fixture::new();
    let clean = repo.commit("a.py", "a\n");
    let leaked = repo.commit("a.py", leak(1));
    repo.commit("a.py", "a\n");
    repo.git(&["replace", leaked.as_str(), clean.as_str()]);
    assert_eq!(found(&repo.open()), [added("a.py:1", &leaked)]);
}

#[test]
fn a_subfolder_has_only_its_own_history() {
    let repo = Fixture::new();
    repo.commit("web/a.py", leak(1));
    let leaked = repo.commit("services/api/b.py", leak(2));
    assert_eq!(found(&open(&repo.root().join("services/api"))), [added("b.py:1", &leaked)]);
}

#[test]
fn excluded_paths_are_left_out() {
    let repo = Fixture::new();
    repo.write("vendor/a.py", leak(1));
    let leaked = repo.commit("b.py", leak(2));
    let (findings, _) = scan_with(&repo.open(), Depth::All, true, &["vendor/".to_owned()]);
    assert_eq!(places(&findings), [added("b.py:1", &leaked)]);
}

#[test]
fn an_interrupted_scan_gives_no_result() {
    let repo = Fixture::new();
    let options = HistoryOptions {
        cache: &smith_cache::Cache::default(),
        tip: &repo.commit("a.py", "a\n"),
        merge_base: None,
        all_branches: false,
        depth: Depth::All,
        excludes: &Excludes::new(&[]).unwrap(),
        tree: None,
        interrupt: &AtomicBool::new(true),
    };
    assert!(matches!(scan_history(&repo.open(), &RULES, &options), Err(Error::Interrupted)));
}

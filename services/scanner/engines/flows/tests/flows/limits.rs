use proptest::prelude::*;
use smith_finding::Standing;

use smith_flows::{FlowOptions, FlowRules, scan_flows};

use crate::{VIEW, places, scan, tree_of};

#[test]
fn a_file_past_a_limit_is_a_gap_and_the_others_are_scanned() {
    let deep = format!("x = {}1{}\n", "(".repeat(20_000), ")".repeat(20_000));
    let large = "x = 1\n".repeat(400_000);
    let broken = format!("{VIEW}def (:\n");
    let scan = scan(&[("broken.py", &broken), ("deep.py", &deep), ("large.py", &large)]);
    assert_eq!(places(&scan), ["command-injection broken.py:3"]);
    assert_eq!(scan.coverage.standing, Standing::Partial);
    let reasons: Vec<_> =
        scan.coverage.gaps.iter().map(|gap| gap.reason.split(';').next().unwrap()).collect();
    assert_eq!(
        reasons,
        ["line 4 does not parse", "nested more than 1000 levels deep", "larger than 2 MB"]
    );
}

#[test]
fn nesting_just_under_the_limit_is_followed_through_calls() {
    let wrapped = |inner: &str| format!("{}{inner}{}", "str(".repeat(400), ")".repeat(400));
    let mut source = format!("{VIEW}    os.system(f0(request.GET['c']))\n");
    for index in 0..30 {
        source +=
            &format!("def f{index}(x):\n    return {}\n", wrapped(&format!("f{}(x)", index + 1)));
    }
    assert_eq!(scan(&[("app.py", source)]).findings.len(), 2);
}

#[test]
fn calls_that_multiply_are_cut_short_and_said_to_be() {
    let mut source = format!("{VIEW}    f0(request.GET['c'])\n");
    for index in 0..20 {
        let next = index + 1;
        source += &format!(
            "def f{index}(x):\n    f{next}('a' + x)\n    f{next}('b' + x)\n    f{next}('c' + x)\n"
        );
    }
    let dead_end = scan(&[("app.py", &source)]);
    assert_eq!(places(&dead_end), ["command-injection app.py:3"]);
    assert!(dead_end.coverage.note.contains("but not into"), "{}", dead_end.coverage.note);

    // Calls that lead to a sink are followed until the steps run out.
    let to_sink = scan(&[("app.py", source + "def f20(x):\n    os.system(x)\n")]);
    assert_eq!(to_sink.findings.len(), 4);
    assert_eq!(to_sink.coverage.gaps[0].reason, "not every call from line 2 was followed");
}

#[test]
fn files_past_the_memory_budget_are_named_gaps() {
    let (_folder, tree) = tree_of(&[("a.py", VIEW), ("b.py", VIEW), ("tests/c.py", VIEW)]);
    let options = FlowOptions { source_budget: VIEW.len() as u64, ..FlowOptions::default() };
    let scan = scan_flows(&FlowRules::builtin(), &tree, options);
    assert_eq!(places(&scan), ["command-injection a.py:3"]);
    let gaps: Vec<_> = scan.coverage.gaps.iter().map(|gap| gap.subject.as_str()).collect();
    assert_eq!(gaps, ["b.py"]);
}

#[test]
fn so_are_files_with_far_more_expressions_than_their_size_suggests() {
    let dense = format!("x = [{}]\n", "1,".repeat(700_000));
    let scan = scan(&[("a.py", &*dense), ("b.py", &dense), ("c.py", &dense), ("d.py", VIEW)]);
    assert_eq!(places(&scan), ["command-injection d.py:3"]);
    let past_budget = scan.coverage.gaps.iter().filter(|gap| gap.reason.contains("memory budget"));
    assert_eq!(Vec::from_iter(past_budget.map(|gap| gap.subject.as_str())), ["c.py"]);
}

#[test]
fn a_bundle_of_many_variables_and_closures_is_analysed_in_full() {
    let mut source = "(function () {\n".to_owned();
    for number in 0..5000 {
        source += &format!("var v{number} = function () {{ return v{number}; }};\n");
    }
    let scan = scan(&[("app.js", source + "eval(location.hash);\n})();\n")]);
    assert_eq!(places(&scan), ["code-injection app.js:5002"]);
    assert_eq!(scan.coverage.gaps, []);
}

#[test]
fn cycles_of_calls_imports_and_bases_end() {
    let scan = scan(&[
        (
            "a.py",
            "from b import *\nclass A(B):\n    x = B.x\ndef f(x):\n    return g(x)\nv = w\n"
                .to_owned(),
        ),
        (
            "b.py",
            format!(
                "from a import *\nclass B(A):\n    x = A.x\ndef g(x):\n    return f(x) or x\nw = v\n{}",
                VIEW.replace("request.GET['c']", "f(request.GET['c'])")
            ),
        ),
    ]);
    assert_eq!(places(&scan), ["command-injection b.py:9"]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_soup_of_tokens_panics(
        text in r#"(a|é|\.|\(|\)|\[|\]|\{|\}|=|\+|,|;|:|\n| |"x"|'|@|=>|\?|0|class |def |func |function |new |if |for |return |req\.query|this\.|switch |case |try ){0,80}"#,
    ) {
        let files = ["a.py", "a.js", "a.tsx", "A.java", "A.cs", "a.go"].map(|path| (path, &text));
        prop_assert_ne!(scan(&files).coverage.standing, Standing::Outstanding);
    }
}

#[test]
fn constructs_that_double_when_nested_end_in_a_gap() {
    let nested = |wrap: fn(String) -> String| (0..40).fold("a".to_owned(), |inner, _| wrap(inner));
    let sources = [
        nested(|inner| format!("a[{inner}] += 1")),
        nested(|inner| format!("a[{inner}]++")),
        format!("const {} = b", nested(|inner| format!("{{{inner} = 1}}"))),
    ];
    for source in sources {
        assert_eq!(scan(&[("a.js", &source)]).coverage.standing, Standing::Partial, "{source}");
    }
}

#[test]
fn the_costly_functions_of_one_file_share_a_budget_that_its_handlers_do_not() {
    let mut source = "import os\nfrom flask import request\n".to_owned();
    for index in 0..20 {
        let next = index + 1;
        source += &format!(
            "def f{index}(x):\n    f{next}('a' + x)\n    f{next}('b' + x)\n    f{next}('c' + x)\n"
        );
    }
    source += "def f20(x):\n    os.system(x)\n";
    // With a whole budget each, these would take minutes.
    for index in 0..200 {
        source += &format!("def start{index}():\n    f0(request.args['a{index}'])\n");
    }
    let padding = "    size = 1\n".repeat(2000);
    source += &format!("@app.get('/a')\ndef view():\n{padding}    os.remove(request.args['a'])\n");
    let scan = scan(&[("app.py", source)]);
    assert!(places(&scan).iter().any(|place| place.starts_with("path-traversal")));
    assert_eq!(scan.coverage.standing, Standing::Partial);
}

use proptest::prelude::*;
use smith_finding::{RepoPath, Severity};
use smith_flows::{Language, map_code, parses};

use crate::{assert_marked, places, scan, tree_of};

/// Each entry point of the tree as `NAME -> HANDLER [GUARD]`.
fn entry_points(files: &[(&str, &str)]) -> Vec<String> {
    let map = map_code(&tree_of(files).1);
    let entries = map.files.iter().flat_map(|file| &file.entry_points);
    let shown = entries.map(|entry| {
        let guard = entry.guard.as_deref().unwrap_or_default();
        format!("{} -> {} [{guard}]", entry.name, entry.handler)
    });
    shown.collect()
}

#[test]
fn laravel_routes_get_prefixes_and_guards_from_other_files() {
    let provider =
        "<?php Route::prefix('api')->middleware('api')->group(base_path('routes/api.php'));";
    let kernel = "<?php class Kernel { protected $middlewareGroups = ['api' => ['auth:api']]; }";
    let api = "<?php use App\\Orders;
        Route::group(['prefix' => 'v1'], function () {
            Route::apiResource('orders', Orders::class)->only(['index', 'destroy']);
            Route::post('refunds', 'Orders@refund')->middleware('can:refund');
        });";
    let web = "<?php Route::match(['get', 'post'], '/', [App\\Orders::class, 'index']);
        Route::get('/old', [App\\Orders::class, 'refund']);";
    let orders = "<?php namespace App; class Orders {
        function __construct() { $this->middleware('auth')->except('index'); }
        function index() {} function show() {} function destroy() {} function refund() {} }";
    let files = [
        ("app/Kernel.php", kernel),
        ("app/Orders.php", orders),
        ("app/Provider.php", provider),
        ("routes/api.php", api),
        ("routes/web.php", web),
    ];
    assert_eq!(
        entry_points(&files),
        [
            "GET /api/v1/orders -> index [auth:api]",
            "DELETE /api/v1/orders/{id} -> destroy [auth:api]",
            "POST /api/v1/refunds -> refund [permission can:refund]",
            "GET,POST / -> index []",
            "GET /old -> refund [auth]",
        ]
    );
}

#[test]
fn symfony_routes_are_guarded_by_attributes_and_by_access_control() {
    let controller = r#"<?php namespace App;
        use Symfony\Component\Routing\Attribute\Route;
        #[Route('/shop')]
        class Shop {
            #[Route('/', methods: ['GET'])] function home() {}
            /** @Route("/orders/{id}", methods={"PUT", "PATCH"}) */
            function change($id) {}
            #[Route(path: '/refunds'), IsGranted('refund')] function refund() {}
            function stock() {}
        }"#;
    let security = "security:\n  access_control:\n    - { path: ^/shop$, roles: PUBLIC_ACCESS }\n    \
        - { path: ^/stock, roles: [ROLE_ADMIN] }\n    - { path: ^/, roles: ROLE_USER }\n";
    let routes = "stock:\n  path: /stock\n  controller: App\\Shop::stock\n  methods: GET\n";
    let files = [
        ("config/packages/security.yaml", security),
        ("config/routes.yaml", routes),
        ("src/Shop.php", controller),
    ];
    assert_eq!(
        entry_points(&files),
        [
            "GET /shop -> home []",
            "PUT,PATCH /shop/orders/{id} -> change [IS_AUTHENTICATED]",
            "/shop/refunds -> refund [permission IsGranted]",
            "GET /stock -> stock [ROLE_ADMIN]",
        ]
    );
}

#[test]
fn wordpress_hooks_slim_routes_controllers_and_pages_are_entry_points() {
    let plugin = "<?php class Shop { function __construct() {
        add_action('wp_ajax_save', [$this, 'save']);
        add_action('wp_ajax_find', [$this, 'find']);
        add_action('wp_ajax_nopriv_find', [$this, 'find']);
        add_action('init', [$this, 'find']);
        register_rest_route('shop/v1', '/orders', ['methods' => WP_REST_Server::READABLE,
            'callback' => [$this, 'find'], 'permission_callback' => '__return_true']);
        add_menu_page('Shop', 'Shop', 'manage_options', 'shop', [$this, 'save']);
        } function save() {} function find() {} }";
    let slim = "<?php $app->group('/api', function ($group) {
        $group->get('/ping', function ($request, $response) {}); })->add(new AuthMiddleware());
        $app->get('settings', []);";
    let controller = "<?php class Orders extends CI_Controller {
        function show($id) {} function _hidden() {} private function helper() {} }";
    let files = [
        ("application/controllers/Orders.php", controller),
        ("edit.php", "<?php require 'auth.php'; save($_POST['name']);"),
        ("plugin.php", plugin),
        ("slim.php", slim),
    ];
    assert_eq!(
        entry_points(&files),
        [
            "/orders/show -> show []",
            "POST /edit.php ->  [auth.php (in the handler)]",
            "/wp_ajax_save -> save [signed_in]",
            "/wp_ajax_nopriv_find -> find []",
            "GET /wp-json/shop/v1/orders -> find []",
            "/wp-admin/admin.php?page=shop -> save [permission manage_options]",
            "GET /api/ping ->  [AuthMiddleware]",
        ]
    );
}

#[test]
fn a_request_class_of_the_programs_own_is_followed() {
    let request = "<?php namespace Core; class Request {
        private $get;
        function __construct() { $this->get = $_GET; }
        function get($name) { return $this->get[$name] ?? null; }
        function number($name) { return (int) $this->get($name); } }";
    let page = "<?php /** @property \\Core\\Request $request */ class Page { function show() {
        system('ls ' . $this->request->get('folder')); //!
        system('ls ' . $this->request->number('folder'));
        $options = array_merge(['depth' => 1, 'name' => ''], ['name' => $this->request->get('name')]);
        system('ls ' . $options['depth']);
        system('ls ' . $options['name']); //!
        } }";
    assert_marked(&[("Page.php", page), ("Request.php", request)]);
}

#[test]
fn a_nonce_leaves_a_reflected_script_at_medium() {
    let severity = |source: &str| scan(&[("a.php", source)]).findings[0].severity;
    assert_eq!(severity("<?php echo $_GET['a'];"), Severity::High);
    assert_eq!(severity("<?php check_admin_referer('a'); echo $_GET['a'];"), Severity::Medium);
}

#[test]
fn a_variable_that_a_request_may_have_named_is_a_guess() {
    let scan = scan(&[("a.php", "<?php extract($_POST); system($command);")]);
    assert_eq!(scan.findings[0].severity, Severity::Medium);
}

#[test]
fn current_and_old_syntax_parses() {
    let sources = [
        "<?php class A { public private(set) string $a { get => $this->a; set { $this->a = $value; } } }",
        "<?php enum A: string { case B = 'b'; const string C = 'c'; } new A()->b(...); A::{$c};",
        "<?php function a((A&B)|null $a, B $b = new B()): never { throw $a?->b ?? new C(d: 1); }",
        "<?php if ($a): ?> <?= $a ?> <?php elseif ($b): ?> <?php endif ?>",
        "<?php switch ($a): ?>\n<?php case 1: ?> a <?php endswitch ?>",
        "<?php echo 'The page is ' . self;",
        "<?php __halt_compiler(); any } data (",
        "<? echo \"${a} $b[c] {$d->e}\" ?>",
    ];
    let path = RepoPath::new("a.php").unwrap();
    for source in sources {
        assert!(parses(&path, Language::Php, source), "{source}");
    }
    assert!(!parses(&path, Language::Php, "<?php function ("));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn blade_markup_does_not_move_a_findings_line(
        markup in r"(\n|é|<p>|a@b\.c|@media|@@|@if \(\$a\)|@endif|\{\{ \$a \}\}|\{\{-- \n\{!! \$a !!\} --\}\}|@foreach \(\$a\n as \$b\)|@php\n\$a = '\)';@endphp| ){0,12}",
    ) {
        let template = format!("{markup} {{!! $_GET['a'] !!}}");
        let scan = scan(&[("a.blade.php", &template)]);
        let lines: Vec<_> = scan.findings.iter().filter_map(|finding| finding.start_line()).collect();
        prop_assert_eq!(lines, [template.lines().count() as u32]);
    }
}

#[test]
fn an_included_php_file_may_begin_with_html() {
    let page = format!("{}<?php system($_GET['c']); ?>", "<p>Text</p>\n".repeat(50));
    assert_eq!(places(&scan(&[("page.inc", &page)])), ["command-injection page.inc:51"]);
}

//! Ruby's routes, guards and syntax. Its flows are in the catalog's examples.

use smith_finding::{RepoPath, Severity};
use smith_flows::map_code;

use crate::{places, scan, tree_of};

/// Each entry point as `NAME -> HANDLER [GUARD]`, sorted.
fn routes(files: &[(&str, &str)]) -> Vec<String> {
    let mut shown = Vec::new();
    for entry in map_code(&tree_of(files).1).files.iter().flat_map(|file| &file.entry_points) {
        let guard = entry.guard.as_deref().unwrap_or_default();
        shown.push(format!("{} -> {} [{guard}]", entry.name, entry.handler));
    }
    shown.sort();
    shown
}

fn controller(name: &str, body: &str, actions: &[&str]) -> String {
    let actions: String = actions.iter().map(|action| format!("def {action}; end\n")).collect();
    format!("class {name} < ApplicationController\n{body}\n{actions}end\n")
}

#[test]
fn rails_routes_have_their_methods_and_whole_paths() {
    let drawn = "Rails.application.routes.draw do
      root 'posts#index'
      concern(:flagged) { post :flag, on: :member }
      resources :posts, only: %i[show update], concerns: :flagged do
        collection { get :search }
        resources :comments, only: %i[create destroy], shallow: true
      end
      scope '/v1' do
        match 'ping' => 'comments#ping', via: %i[get post]
      end
      draw :keys
    end";
    let keys = "namespace :api do\n  resource :api_key, only: :show, path: 'key'\nend";
    let posts = controller("PostsController", "", &["index", "show", "update", "flag", "search"]);
    let comments = controller("CommentsController", "", &["create", "destroy", "ping", "unrouted"]);
    let api_keys = controller("API::APIKeysController", "", &["show"]);
    let files = [
        ("config/routes.rb", drawn),
        ("config/routes/keys.rb", keys),
        ("app/controllers/posts_controller.rb", &posts),
        ("app/controllers/comments_controller.rb", &comments),
        ("app/controllers/api/api_keys_controller.rb", &api_keys),
    ];
    assert_eq!(
        routes(&files),
        [
            "DELETE /comments/:id -> destroy []",
            "GET / -> index []",
            "GET /api/key -> show []",
            "GET /posts/:id -> show []",
            "GET /posts/search -> search []",
            "GET,POST /v1/ping -> ping []",
            "PATCH,PUT /posts/:id -> update []",
            "POST /posts/:id/flag -> flag []",
            "POST /posts/:post_id/comments -> create []",
        ]
    );
}

#[test]
fn a_filter_of_another_file_guards_the_actions_that_do_not_skip_it() {
    let drawn = "Rails.application.routes.draw do
      resources :posts, only: %i[index show destroy]
      resources :pages, only: :index
      authenticate(:user) { resources :pages, only: :show }
    end";
    let concern = "module Authentication
      extend ActiveSupport::Concern
      included { before_action :require_authentication }
      class_methods do
        def allow_anyone(**options) = skip_before_action(:require_authentication, **options)
      end
      def require_authentication = session[:user_id] || turn_away
      def turn_away = redirect_to('/login')
      def authenticate_quietly = @user = session[:user_id]
    end";
    let base = "class ApplicationController < ActionController::Base
      include Authentication
      before_action :authenticate_quietly
    end";
    let filters = "allow_anyone only: :index
      before_action :require_admin, only: :destroy
      skip_before_action :count_visit";
    let posts = controller("PostsController", filters, &["index", "show", "destroy"]);
    let skip = "skip_before_action :require_authentication";
    let pages = controller("PagesController", skip, &["index", "show"]);
    let files = [
        ("config/routes.rb", drawn),
        ("app/controllers/concerns/authentication.rb", concern),
        ("app/controllers/application_controller.rb", base),
        ("app/controllers/posts_controller.rb", &posts),
        ("app/controllers/pages_controller.rb", &pages),
    ];
    assert_eq!(
        routes(&files),
        [
            "DELETE /posts/:id -> destroy [require_admin]",
            "GET /pages -> index []",
            "GET /pages/:id -> show [authenticate]",
            "GET /posts -> index []",
            "GET /posts/:id -> show [require_authentication]",
        ]
    );
}

#[test]
fn the_name_of_a_concern_guards_nothing() {
    let base = "module Authentication; end
    class ApplicationController < ActionController::Base
      include Authentication
      include Pundit::Authorization
    end";
    let posts = controller("PostsController", "", &["index"]);
    let files = [("application_controller.rb", base), ("posts_controller.rb", &posts)];
    assert_eq!(routes(&files), ["index -> index []"]);
}

#[test]
fn a_mounted_api_has_the_prefix_and_the_guard_of_its_mount() {
    let root = "class Root < Grape::API
      prefix :api
      version 'v1', using: :path
      before { authenticate! }
      mount Orders
    end";
    let orders = "class Orders < Grape::API
      resource :orders do
        route_param(:id) { delete { 1 } }
      end
    end";
    let sinatra = "require 'sinatra'\nnamespace('/shop') { get('/cart') { 'empty' } }";
    assert_eq!(
        routes(&[("root.rb", root), ("orders.rb", orders), ("shop.rb", sinatra)]),
        ["DELETE /api/v1/orders/:id ->  [authenticate!]", "GET /shop/cart ->  []"]
    );
}

#[test]
fn a_constant_makes_its_file_an_import() {
    let order = "module Shop\n  class Order\n    def save; end\n  end\nend\n";
    let map = map_code(&tree_of(&[("a.rb", "Shop::Order.new.save\n"), ("order.rb", order)]).1);
    assert_eq!(map.files[0].imports, [RepoPath::new("order.rb").unwrap()]);
    assert_eq!(map.find_definition("Order.save")[0].to_string(), "order.rb:3");
    assert_eq!(map.find_definition("Order")[0].to_string(), "order.rb:2");
}

#[test]
fn the_syntax_of_ruby_3_4_parses() {
    let source = "def all(*, **, &) = other(*, **, &)
def each(...) = other(...)
def open(&)
  File.open(
    'a',
    &
  )
end
[1].map { it + 1 }.each { _1 }
case { a: 1 }
in { a: Integer => n } if n > 0 then { n: }
in [*, ^n, *] then n
end
value in { b: }
";
    assert_eq!(scan(&[("a.rb", source)]).coverage.gaps, []);
}

#[test]
fn a_page_as_people_save_it_gives_the_same_finding() {
    let action = "class PostsController < ActionController::Base\n  def index\n    @q = params[:q]\n  end\nend\n";
    let pages = [
        ("erb", "<% if @q %>\n\n  <%== @q %>\n<% end %>\n"),
        ("haml", "- if @q\n\n  %p!= @q\n"),
        ("slim", "- if @q\n\n  p == @q\n"),
    ];
    for (extension, page) in pages {
        let path = format!("app/views/posts/index.html.{extension}");
        for text in [page.to_owned(), format!("\u{feff}{}", page.replace('\n', "\r\n"))] {
            let scan = scan(&[("app/controllers/posts_controller.rb", action), (&path, &text)]);
            assert_eq!(places(&scan), [format!("xss {path}:3")]);
            assert_eq!(scan.findings[0].severity, Severity::High);
            assert_eq!(scan.coverage.gaps, []);
        }
    }
}

#[test]
fn a_return_in_a_block_returns_from_its_method_and_a_next_does_not() {
    for (word, expected) in [("return", 1), ("next", 0)] {
        let controller = format!(
            "class JobsController < ApplicationController
              def pick(names)
                names.each {{ |name| {word} params[:command] if name }}
                'ls'
              end
              def show = system(pick(['a']))
            end"
        );
        let scan = scan(&[("app/controllers/jobs_controller.rb", &controller)]);
        assert_eq!(scan.findings.len(), expected, "{word}");
    }
}

#[test]
fn a_page_that_does_not_parse_names_its_own_line() {
    let scan = scan(&[("a.html.erb", "<p>\n\n\n<%= 1 + ) %>\n")]);
    assert!(scan.coverage.gaps[0].reason.starts_with("line 4 "), "{:?}", scan.coverage.gaps);
}

#[test]
fn code_that_nests_or_refers_to_itself_without_end_is_bounded() {
    let deep = format!("{}1{}", "[".repeat(2000), "]".repeat(2000));
    let doubling = format!("{}1{}", "a[".repeat(40), "] ||= 1".repeat(40));
    let looping = "Rails.application.routes.draw do
      concern(:again) { concerns :again, :again }
      concerns :again
    end
    class A < B; end
    class B < A; end
    class AController < A; end";
    let page = "<%= render 'page' %><%= render 'page' %>";
    let scan = scan(&[
        ("deep.rb", &*deep),
        ("doubling.rb", &doubling),
        ("routes.rb", looping),
        ("views/_page.html.erb", page),
    ]);
    let gaps: Vec<_> = scan.coverage.gaps.iter().map(|gap| gap.subject.as_str()).collect();
    assert_eq!(gaps, ["deep.rb", "doubling.rb"]);
}

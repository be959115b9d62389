# Rails. The front end writes each route on its action as `@Rails.route`, and calls filters and views.
# A model's class stands for its records and for queries over them, so its scopes and methods are found.
languages: [ruby]

entry_points:
  - kind: route
    patterns: ['@Rails.route']
  - kind: consumer
    patterns: ['def ActionCable.Channel.Base.receive']
    binds_input: true
  - kind: consumer
    patterns: ['def ActiveJob.Base.perform']

stores:
  - flash

marks:
  unfiltered: ['.permit!|to_unsafe_h|to_unsafe_hash() -> this']

sources:
  request:
    # A mailer's `params` are what the program gives it.
    - params if path !~ mailer|notifi(er|cation)s?/|_notifier\.
    - cookies
    - request|controller.params|parameters|query_parameters|request_parameters|path_parameters|GET|POST|cookies
    - request.headers|body|raw_post|query_string|user_agent|referer|referrer|authorization|get_header
    - request.url|original_url|fullpath|original_fullpath
    - request.path|path_info if route !~ ^/[^:*(]*$
  stored:
    - ActiveRecord|ApplicationRecord..find|find_by|find_by!|first|last|take|all|where|order|includes()

sinks:
  sql-injection:
    # A hash or a list of conditions is quoted. Only text is SQL.
    - sure .where|not|rewhere|having|joins|from|lock|find_by|find_by!|exists?|update_all|delete_all|destroy_all|delete_by|destroy_by|select|reselect|group|optimizer_hints(0) if 0 ~ ^[^\[{] and 0 ~ [\s=(']
    - ActiveRecord|ApplicationRecord..joins|from|lock|select|reselect|group|having|calculate|sum|average|minimum|maximum|count(0, 1) if 0 ~ ^…\S*params\S*$ and 1 ~ ^$
    - maybe .where|not|having|joins|update_all|delete_by|destroy_by(0) if 0 ~ ^…[^\s…]+$ and 0 !~ permit|slice|params$|to_h|merge|expect|parameters|\[
    - maybe ActiveRecord|ApplicationRecord..exists?|find_by|find_by!(0) if 0 ~ ^…params\.\w+$
    - maybe .where|having(0) if 0 ~ ^\[[^\]]*('%?…|…%?')
    # From Rails 6.1 these refuse what is no column's name.
    - sure .order|reorder|pluck(0) if 0 ~ ^[^\[{] and 0 ~ [\s(] and libraries !~ Rails/(6\.1|[7-9]|\d\d)
    - maybe .order|reorder|pluck(0) if 0 !~ ^[\[{] and libraries !~ Rails/(6\.1|[7-9]|\d\d)
    - maybe .group|calculate|average|minimum|maximum(0) if 0 !~ ^[\[{]
    - maybe ActiveRecord|ApplicationRecord..select|reselect|from(0) if 0 ~ ^…$|[\w.]…
    - Arel.sql(0)
    - Arel.Nodes.SqlLiteral(0)
    - sure .find_by_sql|count_by_sql|async_find_by_sql|sanitize_sql|sanitize_sql_array|sanitize_sql_for_conditions(0) if 0 !~ ^[\[{]
    - sure .connection|lease_connection.execute|exec_query|exec_insert|exec_update|exec_delete|select_all|select_one|select_rows|select_value|select_values|query|insert|update|delete(0)
    - sure .all|find|first|count|paginate(conditions, order, joins, group, having) if conditions !~ ^[\[{]
  xss:
    - sure .html_safe(this)
    - sure .raw|safe_concat(0) if api ~ ^(raw|\S*safe_concat|\S*(helpers?|h|view|view_context|template)\.raw)$
    - ActiveSupport.SafeBuffer(0)
    - render(text) if content_type !~ <<json-or-file>> and text ~ <<markup>>
    - maybe render(text) if content_type !~ <<json-or-file>>
    - render(body, plain) if content_type ~ html
    - maybe javascript_tag(0)
    - content_tag|tag(0) if 0 ~ ^…params\. # A helper escapes all but a tag's name, such as `script`.
    # Escaping leaves an address such as `javascript:…` as it is.
    - maybe link_to|button_to(1) if 1 ~ ^…params\.\w+$ and 1 !~ merge|permit|slice|except|to_\w*h$
  stored-xss:
    - sure .html_safe(this) if path !~ \.text\.
    - raw|safe_concat(0) if path !~ \.text\.
    - maybe link_to(1) if 1 ~ \.(website|homepage|(\w*_)?(url|link))$ and 1 !~ avatar|image|file|attachment|download
  unescaped-output:
    - .html_safe(this) if this ~ (?s)^[^\[{…].*…|^….*[\s<…]|^…(I18n\.)?(t|translate)$|\.@?\w*(name|title|label|subject|description|summary|comments?|body|content|text|message|notes?|bio|value|email|url)(\.(to_s|gsub|strip|truncate))*$ and path !~ \.text\.
    - raw(0) if 0 ~ (?s)^[^\[{…].*…|^….*[\s<…]|^…(I18n\.)?(t|translate)$|\.@?\w*(name|title|label|subject|description|summary|comments?|body|content|text|message|notes?|bio|value|email|url)(\.(to_s|gsub|strip|truncate))*$ and path !~ \.text\.
  autoescape-off:
    - .escape_html_entities_in_json = if 0 ~ ^false$
  template-injection:
    - render|render_to_string(inline)
  path-traversal:
    - send_file(0)
    - render|render_to_string(file)
    # These choose among the application's own templates.
    - maybe render|render_to_string(template, partial, action, layout) if * ~ (^|\s)…params\.\w+(\s|$)
    - maybe render(0) if 0 ~ ^…params\.\w+$
  open-redirect:
    # With the defaults of Rails 7, a redirect to another host raises unless it is allowed.
    - redirect_to(0) if 0 !~ ^[\[{] and allow_other_host !~ false and libraries !~ Rails/([7-9]|\d\d)
    - redirect_to(0) if 0 !~ ^[\[{] and allow_other_host ~ true
    - redirect_to(0) if 0 !~ ^[\[{] and allow_other_host !~ false and libraries ~ Rails/open-redirects
    - redirect_back(fallback_location) if libraries !~ Rails/([7-9]|\d\d)
    - .headers|response.location =
  mass-assignment:
    - ActiveRecord.Base(0) if marks ~ unfiltered
    - sure .update|update!|update_attributes|assign_attributes|update_columns|update_all|create|create!|build|upsert(0) if marks ~ unfiltered and 0 ~ params and this !~ ^\{
    - sure .update_attribute|update_column|write_attribute|toggle!|increment!(0) if 0 ~ ^…params\.\w+$
    - maybe .permit(this) if * ~ (^|\s)(admin|is_admin|superuser|super_admin)(\s|$) and path !~ admin
    - .create|update_attributes|assign_attributes(0) if without_protection ~ true
  missing-owner-check:
    - ActiveRecord|ApplicationRecord..find|find_by|find_by!|find_by_id(0, id) if receiver ~ (?-i)^[A-Z][\w:]*$
  error-disclosure:
    - render(plain, text, html, json) if * ~ backtrace
  csrf-off:
    - skip_before_action|skip_before_filter() if * ~ verify_authenticity_token and path !~ api|hook|callback|omniauth|oauth|saml
    - skip_forgery_protection if path !~ api|hook|callback|omniauth|oauth|saml
    - .allow_forgery_protection|default_protect_from_forgery = if 0 ~ ^false$ and path !~ development|test
  debug-mode:
    - .consider_all_requests_local = if 0 ~ ^true$ and path ~ production
  insecure-cookie:
    - .session_store() if secure ~ ^false$
  script-readable-cookie:
    - .session_store() if httponly ~ ^false$

sanitizers:
  all:
    - params.controller|action
    - cookies..signed|encrypted # Only the application can have written these.
    - ActiveRecord|ApplicationRecord..id|ids|*_id|*_at|count|errors|to_param|model_name|table_name|quoted_table_name()
    - ActiveModel.Type.Boolean.cast()
    - .number_to_*|number_with_*|time_ago_in_words|distance_of_time_in_words|dom_id|localize|l()
  xss, stored-xss, unescaped-output:
    - .html_safe|raw|sanitize|strip_tags|simple_format|highlight|safe_join|json_escape|escape_once()
    - .link_to|link_to_*|button_to|mail_to|content_tag|tag|*_tag|options_for_select|options_from_collection_for_select|form_with|form_for|capture|render|render_to_string()
    - tag.div|span|p|a|li|ul|ol|i|b|em|strong|small|td|th|tr|code|pre|h1|h2|h3|h4|label|option|button|img|time()
    - .t|translate() if 0 ~ [._]html$ and api !~ I18n
    - .to_json() # Active Support escapes `<`, `>` and `&`.
    - .j|escape_javascript() if path ~ \.js\.
    - likely .j()
  'no < > " '' space newline option, open-redirect, ssrf':
    - .*_path|*_url|url_for|url_from if api ~ ^(\S*(helpers|main_app|routes)\.)?\w+$ and host !~ params and 0 !~ ^…params$
  no authority:
    - request.path|fullpath|original_fullpath
  sql-injection:
    - .quote|quote_string|quote_column_name|quote_table_name|sanitize_sql|sanitize_sql_array|sanitize_sql_for_conditions|sanitize_sql_for_assignment|to_sql()
    - ActiveRecord|ApplicationRecord..sanitize|quote_value()
    # These make Arel's nodes, and no text.
    - .eq|not_eq|matches|matches_any|does_not_match|in|not_in|gt|gteq|lt|lteq|between|asc|desc|build_quoted|arel|arel_table()
    - Arel.sql()
  path-traversal:
    - ActiveStorage.Filename.sanitized()

operations:
  caller: [.Current.user, .User.current, session.user_id, '.current_account|current_admin|current_member']
  authorize: ['.authorize|authorize!|can?|cannot?|policy_scope|allowed_to?|has_role?()']
  unforgeable: [cookies, request.headers|body|raw_post|cookies|user_agent|authorization|get_header]
  get: ['params|request..require|expect() if 0 ~ .']
  identity:
    - .permit|permit!|to_unsafe_h|to_unsafe_hash(this)
    - params.expect(this)
    - ActiveRecord|ApplicationRecord..all|where|not|or|order|reorder|joins|left_joins|includes|preload|eager_load|references|limit|offset|page|per|distinct|group|having|merge|unscoped|none|find|find_by|find_by!|first|last|take|reload(this)

propagators:
  - .t|translate(1+)
  - .truncate|excerpt|pluralize|j|escape_javascript(0, 1) if this ~ ^$
  # What a query or a write returns is no part of what it was given.
  - .joins|left_joins|includes|not|or|reorder|having|offset|page|per|pluck|pick|ransack|result|lock|from(this)
  - .create|create!|update|update!|update_all|update_attributes|update_attribute|update_columns|destroy|destroy_all|save!(this)
  - policy_scope|authorize(this)

examples:
  - name: Active Record
    files:
      app/controllers/posts_controller.rb: |
        class PostsController < ActionController::Base
          def index
            Post.where("title = '#{params[:q]}'") # finding: sql-injection
            Post.where("title = ?", params[:q]) # clean: sql-injection
            Post.where(["title = ?", params[:q]]).where(title: params[:q])
            Post.where(params.permit(:title))
            Post.where("title = #{Post.connection.quote(params[:q])}")
            Post.where(Post.arel_table[:title].matches("%#{params[:q]}%"))
            Post.order(params[:sort]) # finding: sql-injection
            Post.order(params[:sort].presence_in(%w[title date]) || "id")
            Post.connection.execute("DELETE FROM posts WHERE id = #{params[:id]}") # finding: sql-injection
            Post.where(draft: false).titled(params[:q])
            Author.find(1).posts.tagged(params[:tag])
          end

          def update
            Post.first.update(params.require(:post).permit!) # finding: mass-assignment
            Post.first.update(params.require(:post).permit(:title)) # clean: mass-assignment
            ExportJob.perform_later(params[:format])
          end
        end
      app/models/post.rb: |
        class Post < ActiveRecord::Base
          include Taggable

          scope :titled, ->(title) { where("title LIKE '%#{title}%'") } # finding: sql-injection
        end
      app/models/author.rb: |
        class Author < ActiveRecord::Base
          has_many :posts
        end
      app/models/concerns/taggable.rb: |
        module Taggable
          extend ActiveSupport::Concern

          class_methods do
            def tagged(tag)
              joins("JOIN tags ON tags.name = '#{tag}'") # finding: sql-injection
            end
          end
        end
      app/jobs/export_job.rb: |
        class ExportJob < ActiveJob::Base
          def perform(format)
            system("export --format #{format}") # finding: command-injection
          end
        end

  - name: the defaults of Rails 7
    files:
      config/application.rb: |
        class Application < Rails::Application
          config.load_defaults 7.1
          config.active_support.escape_html_entities_in_json = false # finding: autoescape-off
          config.active_support.escape_html_entities_in_json = true # clean: autoescape-off
          config.session_store :cookie_store, secure: false # finding: insecure-cookie
          config.session_store :cookie_store, httponly: false # finding: script-readable-cookie
          config.session_store :cookie_store, secure: true # clean: insecure-cookie, script-readable-cookie
        end
      config/environments/production.rb: |
        config.consider_all_requests_local = true # finding: debug-mode
      config/environments/development.rb: |
        config.consider_all_requests_local = true # clean: debug-mode
      app/controllers/posts_controller.rb: |
        class PostsController < ActionController::Base
          skip_before_action :verify_authenticity_token # finding: csrf-off
          skip_before_action :count_visit # clean: csrf-off

          def index
            Post.order(params[:sort])
            Post.order(Arel.sql("#{params[:sort]} DESC")) # finding: sql-injection
            redirect_to params[:next] # clean: open-redirect
            redirect_to params[:next], allow_other_host: true # finding: open-redirect
            redirect_to post_path(params[:id]), allow_other_host: true
            render inline: "<p>#{params[:text]}</p>" # finding: template-injection
            render inline: "<p><%= text %></p>", locals: { text: params[:text] } # clean: template-injection
            head :forbidden unless cookies[:admin] # finding: client-side-authorization
            head :forbidden unless cookies.signed[:admin] # clean: client-side-authorization
          rescue => error
            render plain: error.backtrace # finding: error-disclosure
            render plain: "It failed" # clean: error-disclosure
          end
        end

  - name: filters
    files:
      config/routes.rb: |
        Rails.application.routes.draw do
          resources :reports, only: %i[show edit]
          resources :notes, only: %i[show edit create]
        end
      app/controllers/application_controller.rb: |
        class ApplicationController < ActionController::Base
          include Naming
          before_action :authenticate_user!
        end
      app/controllers/concerns/naming.rb: |
        module Naming
          extend ActiveSupport::Concern

          included do
            before_action :check_name
            before_action { @folder = params[:folder] }
          end

          def check_name
            head :bad_request unless params[:name].match?(/\A\w+\z/)
          end
        end
      app/controllers/reports_controller.rb: |
        class ReportsController < ApplicationController
          skip_before_action :check_name, only: :edit

          def show
            send_file "reports/#{params[:name]}" # clean: path-traversal
            send_file Rails.root.join(@folder, "report.pdf") # finding: path-traversal
          end

          def edit
            send_file "reports/#{params[:name]}" # finding: path-traversal
          end
        end
      app/models/note.rb: |
        class Note < ActiveRecord::Base; end
      app/controllers/notes_controller.rb: |
        class NotesController < ApplicationController
          def create
            Note.create(user: current_user)
          end

          def show
            Note.find(params[:id]) # finding: missing-owner-check
          end

          def edit
            current_user.notes.find(params[:id]) # clean: missing-owner-check
          end
        end

  - name: views, partials and helpers
    files:
      app/controllers/posts_controller.rb: |
        class PostsController < ActionController::Base
          def index
            @query = params[:q]
            @page = params[:page].to_i
          end

          def show
            @post = Post.find(1)
            @from = params[:from]
            render :detail
          end

          def edit
            @note = params[:note]
          end
        end
      app/models/post.rb: |
        class Post < ActiveRecord::Base; end
      app/helpers/posts_helper.rb: |
        module PostsHelper
          def badge(text)
            "<b>#{text}</b>".html_safe # finding: xss
          end

          def shows_toolbar? = cookies[:admin] # clean: client-side-authorization

          def byline(post)
            "<i>#{post.author_name}</i>".html_safe # finding: unescaped-output
          end

          def safe_byline(post)
            "<i>#{h(post.author_name)} #{link_to(post.title, post)}</i>".html_safe # clean: unescaped-output
          end
        end
      app/views/posts/index.html.erb: |
        <p><%= @query %> <%= raw @page %></p> <%# clean: xss %>
        <% if @page > 1 # not the first %>
          <p><%== @query %></p> <%# finding: xss %>
        <% end %>
        <%= content_tag :div do -%>
          <%= badge(@query) %>
          <%= render "hint", hint: @query, label: "Hint" %>
        <% end %>
      app/views/posts/_hint.html.erb: |
        <p><%= label.html_safe %></p>
        <p><%= hint.html_safe %></p> <%# finding: xss %>
      app/views/posts/detail.html.haml: |
        %article.post{ data: { id: @post.id,
                               from: @from } }
          - if @from
            %p= @from
            %p!= @from # finding: xss
          - else
            %p!= @post.body # finding: stored-xss
            %p!= sanitize(@post.body) # clean: stored-xss
          -# != @from
      app/views/posts/edit.html.slim: |
        = form_with url: "/posts" do |form|
          a href=post_path(1) title="#{@note}" = @note
          - case @note
          - when "a"
            | #{@note}
          - else
            p == @note # finding: xss

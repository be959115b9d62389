# Ruby's core and standard library, and gems that any program may use. docs/flows.md describes the format.
#
# `A::B` is written `A.B`, and `A.new(x)` is written `A(0)`. A library's method that is called with
# neither a receiver nor arguments is a read, such as `params`. The front end spells operators as
# methods: `<<` is `append`, `=~` is `match`, `text[1..]` is `at_range`, and `when X` is `fits_case`.
languages: [ruby]

entry_points:
  - kind: route
    patterns: ['@Rack.application']
    parameters: [Rack.env]
  - kind: route
    patterns: ['@Rack.middleware']
    parameters: [Rack.env]
    is_middleware: true
  - kind: route
    patterns: ['def WEBrick.HTTPServlet.AbstractServlet.do_*']
    parameters: [WEBrick.HTTPRequest, WEBrick.HTTPResponse]
  - kind: route # AWS Lambda
    patterns: [def lambda_handler]
    parameters: [lambda.event]
  - kind: graphql
    patterns: ['def GraphQL.Schema.Mutation|RelayClassicMutation|Resolver.resolve']
    binds_input: true
  - kind: consumer
    patterns: ['def Sidekiq.Job|Worker.perform']

stores:
  - Rack.env
  - request.env
  - maybe session

marks:
  checks-address: ['.private?|loopback?|link_local?()']

sources:
  request:
    - Rack|ActionDispatch.Request.params|GET|POST|cookies|body|query_string|path|path_info|fullpath|url|referer|referrer|user_agent|get_header
    - ActionDispatch.Request.headers|parameters|query_parameters|request_parameters|raw_post
    - Request.params|GET|POST|cookies|query_string|path_info if path ~ \brack\b # Inside `module Rack`
    - sure .env.HTTP_*|QUERY_STRING|PATH_INFO|REQUEST_URI|REQUEST_PATH if through !~ \bRails\s
    - WEBrick.HTTPRequest.query|body|path|path_info|header|cookies|query_string
    - CGI.params|cookies
    - lambda.event
  archive:
    - Zip.File|InputStream..name if api !~ ^Zip\.File(\.open)?\.name$
    - Gem.Package.TarReader..full_name
    - Minitar|Archive..full_name|name
  model:
    - OpenAI.Client..chat|completions|create()
    - Anthropic.Client.messages.create()
    - RubyLLM.chat..ask()
  console:
    - gets
    - STDIN|$stdin.gets|readline

sinks:
  sql-injection:
    - PG|Mysql2|SQLite3|Trilogy|TinyTds|OCI8|DBI..exec|exec_params|async_exec|sync_exec|query|execute|execute2|execute_batch|prepare|get_first_row|get_first_value|send_query(0) if through !~ \bprepare\s\w+\s$
    - PG..prepare(1)
    - sure .execute|exec|exec_params|exec_query|async_exec|query|run|fetch|prepare|get_first_row|get_first_value|select_all|select_rows|select_value(0) if 0 ~ <<sql>>
    - Sequel.lit(0)
    - Sequel.connect|sqlite|postgres|mysql2.run|execute|execute_ddl|execute_dui|execute_insert|fetch|append(0)
    - sure .with_sql|with_sql_all|with_sql_first|with_sql_each|with_sql_delete|with_sql_update|fetch_rows(0)
  nosql-script-injection:
    - sure .$where|$function =
    - sure .for_js(0)
  command-injection:
    - backticks(0)
    # One string goes to a shell. Of several arguments, only the first names what is run.
    - system|exec|spawn(0) if 0 !~ ^[\[{]
    - system|exec|spawn(1) if 0 ~ ^\{ and 1 !~ ^\[
    - system|exec|spawn(*) if * ~ ^\[?(\S*/)?<<shell>> -\w*c\s
    - Kernel|Process|PTY|IO|Open3|Open4|POSIX..system|exec|spawn|popen*|capture2|capture2e|capture3|pipeline*(0) if 0 !~ ^[\[{]
    - Kernel|Process|PTY|IO|Open3..system|exec|spawn|popen*|capture2|capture2e|capture3(1) if 0 ~ ^\{ and 1 !~ ^\[
    - Kernel|Process|PTY|IO|Open3..system|exec|spawn|popen*|capture2|capture2e|capture3(0, 1, 2) if * ~ ^\[?(\S*/)?<<shell>> -\w*c\s
    - open(0) if 0 ~ ^\|
    - sh(0) if 1 ~ ^$ and 0 !~ ^\[
    - Net.SSH..exec|exec!(0)
    - Mixlib.ShellOut(0) if 0 !~ ^\[
    - Terrapin|Cocaine.CommandLine(0, 1)
  piped-open:
    - open(0)
    - Kernel.open(0)
    - maybe IO.read|readlines|binread|foreach|write|binwrite(0)
  argument-injection:
    - system|exec|spawn(0, 1, 2, 3, 4, 5, 6, 7) if 0 ~ <<has-dangerous-options>> and 1 ~ .
    - system|exec|spawn(0) if 0 ~ ^\[ and 0 ~ <<has-dangerous-options>>
    - Kernel|Process|Open3.system|exec|spawn|popen*|capture2|capture2e|capture3(0, 1, 2, 3, 4, 5, 6, 7) if 0 ~ <<has-dangerous-options>> and 1 ~ .
    - Kernel|Process|IO|Open3.system|exec|spawn|popen*|capture2|capture2e|capture3(0) if 0 ~ ^\[ and 0 ~ <<has-dangerous-options>>
  code-injection:
    - eval(0)
    - Kernel|binding|TOPLEVEL_BINDING.eval(0)
    - sure .instance_eval|class_eval|module_eval(0)
    - RubyVM.InstructionSequence.compile(0)
    - ExecJS.eval|exec|compile(0)
  template-injection:
    - ERB(0)
    - Erubi|Erubis|Haml|Slim.Engine|Eruby|Template(0)
  unsafe-reflection:
    # The harm depends on what is then done with the class.
    - maybe .constantize|safe_constantize(this)
    - maybe .const_get(0)
    - sure .send|__send__|public_send|try|try!(0) if 0 ~ ^…params\.[\w.]+$ and 1 ~ .
    - maybe .send|__send__|public_send|try|try!|method(0) if 0 ~ ^…([a-z@.][\w.@:?!]*|=)?$ and through !~ socket|\bws\s|client|Net\s
    - require|load(0)
  unsafe-deserialization:
    - Marshal.load|restore(0)
    - YAML|Psych.unsafe_load|load_stream|load_documents(0)
    # From Psych 4, which came with Ruby 3.1, this is the safe loader.
    - maybe YAML|Psych.load(0) if permitted_classes ~ ^$
    - Oj.object_load(0)
    - maybe Oj.load(0) if mode !~ strict|compat|json|null|rails
    - Ox.parse_obj(0)
  xxe:
    - Nokogiri.XML(0) if * ~ noent|dtdload
    - Nokogiri.XML..parse(0) if * ~ noent|dtdload
  xpath-injection:
    - sure .xpath|at_xpath(0)
    - REXML.XPath.first|each|match(1)
  ldap-injection:
    - Net.LDAP.Filter.construct|from_rfc2254|from_rfc4515(0)
    - Net.LDAP..search(filter, base)
  regex-injection:
    - Regexp(0)
    - Regexp.compile(0)
  slow-regex:
    - .match|match?|scan(this) if 0 ~ ^/ and 0 ~ <<nested-repeat>>
  xss:
    - Rack.respond(0) if * ~ <<markup>> and Content-Type !~ <<json-or-file>> and content-type !~ <<json-or-file>>
    - Rack.respond(0) if Content-Type ~ html
    - Rack.respond(0) if content-type ~ html
    - Rack.Response.write(0) if 0 ~ <<markup>>
    - WEBrick.HTTPResponse.body = if 0 ~ <<markup>>
  path-traversal:
    - File(0)
    - File|IO.open|read|readlines|binread|foreach|write|binwrite|sysopen(0)
    - File.delete|unlink|truncate|readlink(0)
    - File.rename|symlink|link(0, 1)
    - IO.copy_stream(1) if 1 ~ /
    - open(0) if 0 ~ /
    - Dir.glob|at_range|entries|children|each_child|foreach|mkdir|rmdir|delete|chdir(0)
    - FileUtils.rm|rm_f|rm_r|rm_rf|remove|remove_dir|remove_entry|remove_entry_secure|rmtree|rmdir|mkdir|mkdir_p|makedirs|mkpath|touch(0)
    - FileUtils.cp|cp_r|copy|copy_file|mv|move|ln|ln_s|ln_sf|install(0, 1)
    - Pathname|Rails..read|binread|readlines|write|binwrite|open|delete|unlink|rmtree|mkpath|children(this) if through ~ \b(Pathname|root|public_path)\s
    - CSV.read|open|foreach|readlines|table(0) if 0 ~ /
    - YAML|Psych|JSON.load_file|safe_load_file(0)
    - Zip..extract(0, 1) if 0 ~ .
  path-probe:
    - File|Dir.exist?|exists?|file?|directory?(0)
  ssrf:
    - Net.HTTP(0)
    - Net.HTTP.get|get_response|get_print|post|post_form|put|start(0)
    - URI.open(0)
    - OpenURI.open_uri(0)
    - URI..open|read(this) if 0 !~ ^…
    - Faraday|Excon|HTTParty|RestClient|Typhoeus|Curl|Down.get|post|put|patch|delete|head|download|open(0)
    - Faraday|Excon(0, url)
    - HTTP|HTTPX|HTTPClient|Mechanize..get|post|put|patch|delete|head|get_content(0) if through !~ \b(headers|parse|body)\s(get|delete)\s$
    # With a base address, only an absolute one leads elsewhere.
    - maybe Faraday..get|post|put|patch|delete|head(0)
    - RestClient.Request.execute(url)
    - RestClient|Typhoeus.Resource|Request(0)
    - TCPSocket(0)
    - TCPSocket|Socket.open|tcp(0)
  open-redirect:
    - Rack.Response.redirect(0)
    - .Location =
    - Rack.respond(location)
  log-injection:
    - .logger|Logger.info|warn|error|fatal(0)
  password-logged:
    - .logger|Logger.debug|info|warn|error|fatal(0)
  fast-password-hash:
    - .Digest.SHA256|SHA384|SHA512|SHA2.hexdigest|digest|base64digest(0)
  weak-hash:
    - .Digest.MD4|MD5|SHA1.hexdigest|digest|base64digest() if use ~ passw|crypt|signature
    - .Digest.MD4|MD5|SHA1.hexdigest|digest|base64digest() if 0 ~ passw
  weak-cipher:
    - OpenSSL.Cipher() if 0 ~ ^(des|rc[24]|bf|blowfish)\b|-ecb$
    - OpenSSL.Cipher.DES|RC2|RC4|BF()
    - OpenSSL.PKey.RSA|DSA() if 0 ~ ^(512|768|1024)$
    - OpenSSL.PKey.RSA|DSA.generate() if 0 ~ ^(512|768|1024)$
  weak-random:
    - rand() if use ~ <<secret>> and use !~ \b(sleep|wait|perform_in)\s and path !~ <<sample-data>>
    - Random|Kernel.rand|bytes() if use ~ <<secret>> and use !~ \b(sleep|wait|perform_in)\s and path !~ <<sample-data>>
  tls-check-off:
    - .verify_mode|ssl_verify_mode|verify_ssl = if 0 ~ VERIFY_NONE$
    - .verify_ssl|ssl_verify_peer|ssl_verifypeer = if 0 ~ ^false$
    - .ssl.verify = if 0 ~ ^false$
    - HTTParty.get|post|put|patch|delete.verify = if 0 ~ ^false$
  jwt-check-off:
    # A token is also read unverified to learn which key to verify it with.
    - maybe JWT.decode() if 2 ~ ^false$
    - JWT.decode() if algorithm ~ ^none$

sanitizers:
  all:
    - .to_i|to_f|to_d|to_r|to_date|to_time|to_datetime|in_time_zone|strftime|iso8601|round|floor|ceil|abs|bytesize|ord|hexdigest|index|rindex|find_index()
    - .present?|nil?|any?|none?|zero?|is_a?|kind_of?|respond_to?|end_with?|key?|has_key?|exist?|exists?|valid?|class|object_id()
    - Integer|Float|Rational|BigDecimal|IPAddr()
    - Date|Time|DateTime..parse|strptime|iso8601|at|now|today|current()
    - SecureRandom.hex|uuid|alphanumeric|urlsafe_base64|random_number
    - .parameterize()
  'no < > " '' &':
    - h|html_escape|escape_html|html_escape_once()
    - .CGI|Util|Utils|EscapeUtils.escapeHTML|escape_html|html_escape|html_escape_once|h()
  xss, stored-xss, unescaped-output:
    - Sanitize.fragment|clean|document()
    - Loofah..scrub!|scrub_fragment|scrub_html5_fragment|to_text()
  no unserialized newline:
    - .to_json()
    - JSON.generate|dump|pretty_generate()
  'no < > " '' space \ : ; & | $ ` ? # @ ( / newline, open-redirect, ssrf':
    - CGI.escape|escapeURIComponent()
    - .url_encode|encode_www_form|encode_www_form_component|encode_uri_component|to_query|build_query()
    - Rack.Utils.escape()
    - Base64.urlsafe_encode64()
  'no < > " '' space \ : ; & | $ ` ? # @ ( .':
    - Base64.encode64|strict_encode64()
  command-injection:
    - Shellwords.escape|shellescape|join|shelljoin()
    - .shellescape|shelljoin()
  piped-open:
    - File.expand_path|realpath|absolute_path()
  path-traversal, no /:
    - File.basename|extname()
    - Pathname..basename|extname()
    - .original_filename() # Rack keeps only the base name.
  path-traversal, path-probe, piped-open, command-injection:
    - .tempfile # Rack names an upload's file itself.
    - .params..path()
    - Tempfile..path()
  no unresolved option:
    - File.expand_path|realpath|absolute_path|realdirpath()
    - .realpath|expand_path()
  no unresolved:
    - sure .cleanpath()
  path-traversal:
    - Rack.Utils.clean_path_info()
    - WEBrick.HTTPRequest.path|path_info # WEBrick refuses a path that leads above the root.
  no unrooted option newline:
    - .Request|request.path|fullpath|path_info|original_fullpath
    - .env.PATH_INFO|REQUEST_URI|REQUEST_PATH
    - URI..path|request_uri()
  open-redirect:
    - .HTTP_REFERER|referrer
    - .Request|request.url|original_url
  sql-injection:
    - .escape_string|escape_literal|escape_identifier|quote_ident|literal()
    - PG|Mysql2|Trilogy|SQLite3..escape|quote()
    - Sequel.lit|like|ilike|identifier|function|asc|desc()
  ldap-injection:
    - Net.LDAP.Filter.escape|equals|contains|begins|ends()
    - Net.LDAP.DN.escape()
  regex-injection:
    - Regexp.escape|quote|union()
  no newline:
    - .inspect|dump|squish()

validators:
  all:
    - .is_a?|kind_of?|instance_of?(this) if 0 ~ ^…(Integer|Numeric|Float|Symbol|TrueClass|FalseClass|Date|Time)$
    - maybe .*valid?|*safe?|*allowed?|*permitted?(*) if api !~ (invalid|unsafe|disallow)\w*\?$
  # It names a method that the object has, which is less than a list of those that are meant.
  unsafe-reflection:
    - maybe .respond_to?|const_defined?|method_defined?(0)
  piped-open:
    - File.exist?|exists?|file?|readable?(0)
  no absolute:
    - not .absolute?(this)
  path-traversal:
    - likely .*valid*|*safe*|*within*|*inside*(*) if api ~ <<path-check>> and api !~ (invalid|unsafe)\w*\??$
  ssrf, open-redirect:
    - .end_with?(this) if 0 ~ ^\.\w+\.
    - likely .*valid*|*safe*|*allowed*|*local*|*trusted*(*) if api ~ <<address-check>>
  ssrf:
    - likely not .private?|loopback?|link_local?(this)

assertions:
  all:
    - Integer|Float|IPAddr(0)

views:
  ssrf, open-redirect:
    - .host|hostname
    - URI(0)
    - .URI.parse|heuristic_parse(0)
  path-traversal:
    - File.expand_path|realpath|absolute_path|realdirpath|dirname(*)
    - .realpath|expand_path|cleanpath(this)

operations:
  new_list: ['Set() if 0 ~ ^$', 'Array() if 0 ~ ^$']
  new_map: ['Hash() if 0 !~ ^…']
  new_text: ['String|StringIO(0)', 'Regexp(0)']
  get: ['.fetch|dig() if 0 !~ <<sql>>']
  put: ['.store(0, 1)']
  append: ['.concat(*) if this !~ ^\[', 'StringIO.write|puts|print(0)']
  remove: ['.delete() if this ~ ^[\[{]|params$']
  insert: ['.prepend(*) if this ~ ^\[']
  extend: ['.concat(0) if this ~ ^\[', '.merge!|update|reverse_merge!(0) if this ~ ^\{']
  piece: ['.at_range(this)']
  keys: ['.each_key(this)']
  filter: ['.select|filter|find_all|keep_if(this) if 0 ~ ^$']
  every: ['.all?(this)']
  any: ['.any?(this)']
  is_empty: ['.empty?|blank?|nil?(this)', 'not .present?(this)']
  each: ['.each|each_with_index|each_pair|each_value|each_entry|each_line|each_slice|reverse_each|find_each|each_with_object|tap|find|detect|reject|sort_by|group_by()']
  map: ['.collect|flat_map|filter_map|map!|collect!|transform_values|inject|with_index()']
  then: ['.yield_self()']
  join_items: ['.join(this, 0) if 0 ~ ^[^\w…]*$|^[\s<] and 1 ~ ^$ and api !~ ^(File|URI|Shellwords)\.join$']
  separator: [File.SEPARATOR]
  join_paths: ['File.join(*)']
  resolve_paths: ['.join(this, *) if api !~ ^(URI|Shellwords)\.join$', 'Pathname(0)']
  identity:
    - .to_s|to_str|to_sym|to_path|freeze|dup|deep_dup|presence|itself|tap|to_a|to_set|to_h|to_hash|compact|uniq|force_encoding|encode|scrub(this) if 0 !~ ^…[a-z] and this !~ ^…(JWT|URI|Base64)$
    - .symbolize_keys|stringify_keys|deep_symbolize_keys|deep_stringify_keys|with_indifferent_access|strip_heredoc(this)
    - Array(0)
    - Array.wrap(0)
  recase: ['.downcase|upcase|capitalize|chomp|squish|underscore|camelize|classify|singularize|pluralize|titleize|humanize|dasherize|chars|lines(this)']
  contains: ['.include?|member?|key?|has_key?|has_value?|cover?(this, 0)', '.in?(0, this)', 'not .exclude?(this, 0)']
  equals: ['.eql?|equal?|casecmp?(this, 0)', '.fits_case(this, 0) if 0 !~ ^/.*/m$']
  starts_with: ['.start_with?|starts_with?(this, 0)']
  search:
    - .match|match?|fits_case(this, 0) if this !~ ^/.*/m$
    - .match|match?(0, this)
    - .at_range(this, 0) if 0 ~ ^/.*/m$
  replace: ['.gsub(this, 0, 1)']
  replace_first: ['.sub(this, 0, 1)']
  format: ['format|sprintf(*)']
  decode:
    - CGI|URI|Rack|Addressable..unescape|unescapeHTML|unescape_html|decode_www_form|decode_www_form_component|unescape_path|unencode|parse_query|parse_nested_query(0)
    - Base64.decode64|strict_decode64|urlsafe_decode64(0)
    - JSON|YAML|Psych.parse|safe_load(0)
  invoke: ['.call(this, *)']
  reflect: ['.method(this, 0)']
  unforgeable: ['Rack.Request.cookies|body|user_agent|get_header', '.env.HTTP_*']
  exit: [exit, abort, 'halt']

propagators:
  - .merge|deep_merge|reverse_merge|union|zip|sum|ljust|rjust|center|concat(this, *)
  - .gsub|sub|scan|truncate|delete_prefix|delete_suffix|squeeze|flatten|except|without|difference|values_at|take|drop|last|sample|reject|detect|pack|unpack|to_yaml|as_json|inspect(this)
  # What is left is also in the other list, which is the program's own if either is.
  - .intersection(0) if this !~ ^\[[^…]*\]$
  - .intersection(this)
  - .presence_in(0)
  - URI|Addressable..join|escape|encode|build(*)
  - Net.HTTP.Get|Post|Put|Patch|Delete|Head(0)
  - Shellwords.split|shellsplit(0)
  - Base64.encode64|strict_encode64(0)
  - Zlib..inflate|gunzip(0)
  - JSON.generate|dump|pretty_generate(0)

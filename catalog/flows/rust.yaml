# Rust's standard library, tokio and the crates that most programs use.
# `a::b` is written `a.b`, and `name!(…)` is `macro.name(…)`. docs/flows.md describes the format.
languages: [rust]

sources:
  request:
    - http|hyper|axum|actix_web|actix_http..Request|Parts|HttpRequest|ServiceRequest.uri|headers|into_body|body|body_mut|into_parts
    - tide|tiny_http|rouille|iron..Request.url|raw_url|param|get_param|query|header|headers|body_string|body_json
    - maybe .req|request.uri|headers if imports !~ \breqwest
  stored:
    - .fs.read_dir..file_name()
    - .ReadDir|DirEntry..file_name()
  archive:
    - sure .ZipArchive|ZipFile|read_zipfile_from_stream..name|name_raw|file_names()
    - sure .by_index|by_index_raw..name|name_raw()
    - sure .ZipEntry|StoredZipEntry|ZipFileReader..filename()
    - tar|tokio_tar|async_tar..path|path_bytes|link_name() if through ~ \b(entries|Entry|Header)\s
    - sevenz_rust|sevenz_rust2|unrar|cab|cpio|ar..name|filename|identifier if through ~ entry|header
    # A program that reads an archive format itself has no library to know the entries by.
    - maybe .*entry|file|header|item.name|path|filename|pathname if within ~ <<extraction>> and through !~ read_dir|DirEntry|WalkDir
  model:
    - async_openai..create() if through ~ \b(chat|completions|responses)\s
  console:
    - .stdin..read_line() -> 0

sinks:
  command-injection:
    - .process.Command.new(0)
    - Command.new(0) if imports !~ \bclap
    - .Command..arg|args|raw_arg(0) if this ~ ^\[(\S*/)?<<shell>>\s
    - .Command..args(0) if this ~ ^\[(\S*/)?<<shell>>\]$ and 0 ~ ^\[[-/]\w*c\s
    # The shell is a setting.
    - maybe .Command..arg(0) if this ~ ^\[…\S*\s[-/]c\]$
    - maybe .Command..args(0) if this ~ ^\[…\S*\]$ and 0 ~ ^\[[-/]c\s
    - .Exec.shell|cmd(0)
    - duct|duct_sh.cmd|sh_dangerous(0)
    - libc.system|popen(0)
    - ssh2..exec(0)
  argument-injection:
    # After `--` nothing is an option, and what follows an option may be its value.
    - .Command..arg|args(0) if this ~ <<has-dangerous-options>> and this !~ \s\[?--[\s\]]|\s-[\w-]+\]+$
    - maybe .Command..arg|args(0) if this ~ <<has-dangerous-options>> and this ~ \s(-[aqvxyz]|--[\w-]+)\]+$ and this !~ \s\[?--[\s\]]
    # The program is a setting, and the type or function that runs it is named for it.
    - maybe .Command..arg|args(0) if this ~ ^\[… and within ~ ^\.?(git|hg|svn|ssh|rsync|curl|sendmail|ffmpeg) and this !~ \s\[?--[\s\]]|\s-[\w-]+\]+$
  path-traversal:
    - .fs|fs_err|async_fs.read|read_to_string|write|read_dir|create_dir|create_dir_all|remove_file|remove_dir|remove_dir_all|set_permissions(0)
    - .fs|fs_err|async_fs.copy|rename|hard_link|symlink(0, 1)
    - .File.open|create|create_new(0)
    - .OpenOptions|DirBuilder..open(0)
    - .File.options..open(0)
    - .NamedFile.open|open_async(0)
    - .ServeFile|ServeDir|WalkDir.new(0)
    - sure .persist|persist_noclobber|persist_to|copy_to|move_copy_to(0) if through ~ Temp|file
    - tar|tokio_tar|async_tar..unpack(0)
  path-probe:
    - .fs.metadata|try_exists(0)
    - sure .exists|try_exists|is_file|is_dir(this) if through ~ (?-i:\b(Path|PathBuf|join)\s) and 0 ~ ^$
  ssrf:
    - reqwest|ureq|surf|isahc|attohttpc|minreq.get|post|put|patch|delete|head(0)
    - reqwest.blocking.get(0)
    - reqwest|reqwest_middleware|awc|ureq..get|post|put|patch|delete|head(0) if through ~ \b(Client\w*|Agent)\s and through !~ \b(send|headers|json|Response)\s
    - reqwest|reqwest_middleware|awc|ureq..request(1)
    - .*client.get|post|put|patch|delete|head(0) if imports ~ \breqwest
    - .TcpStream.connect(0)
    - tokio_tungstenite|tungstenite.connect|connect_async(0)
  open-redirect:
    - sure .header|insert|append(1) if 0 ~ ^location$|\.LOCATION$ and through !~ reqwest
    - sure .insert_header|append_header(0) if 0 ~ ^\[(\S*\.)?location\s
    - .Redirect.to|temporary|permanent|found|moved|see_other|moved_permanent(0)
  xss, stored-xss:
    - sure .body(0) if marks ~ (^|\s)html and through !~ reqwest
    - .Response|HttpResponse..body(0) if 0 ~ <<markup>> and marks !~ not-html and through !~ reqwest
    - hyper|http|http_body_util|axum..Body|Full|Response.from|new(0) if 0 ~ <<markup>> and marks !~ not-html and imports !~ \breqwest
    - maud.PreEscaped(0)
  template-injection:
    - tera..one_off|render_str(0)
    - tera..add_raw_template(1)
    - minijinja..render_str|template_from_str|compile_expression(0)
    - maybe handlebars..render_template(0) # It runs only the helpers that it is given.
  code-injection:
    - mlua|rlua..load(0)
    - maybe rhai..eval|eval_with_scope|run|run_with_scope|compile(0) # Its scripts reach only what they are given.
    - deno_core..execute_script(1)
    - rquickjs|boa_engine|pyo3..eval|run|eval_bound|run_bound(0)
  ldap-injection:
    - ldap3..search|streaming_search(0, 2)
    - .*ldap*.search|streaming_search(0, 2) if 2 ~ .
  xpath-injection:
    - sxd_xpath.evaluate_xpath(1)
    - libxml..evaluate|findnodes(0)
  # The crate `regex` runs in linear time, and these do not.
  regex-injection:
    - fancy_regex|pcre2|onig..Regex|RegexBuilder.new(0)
  password-logged:
    - macro.trace|debug|info|warn|error|println|eprintln|dbg(*)
  fast-password-hash:
    - .Sha256|Sha512..digest|update(0)
  weak-hash:
    - md5.compute()
    - .Md5|Md4|Sha1.new|digest()
    - .MessageDigest.md5|sha1()
  weak-cipher:
    - des|rc4|rc2|blowfish|ecb..new|new_from_slice|new_from_slices()
    - .Cipher.des_cbc|des_ecb|des_ede3*|rc4|bf_*|aes_128_ecb|aes_256_ecb()
  # The generators that `rand` gives by default are cryptographic.
  weak-random:
    - fastrand.u8|u32|u64|u128|usize|alphanumeric|fill() if use ~ <<secret>> and path !~ <<sample-data>>
    - .SmallRng..gen|gen_range|random|random_range|next_u32|next_u64|fill_bytes|sample_iter() if use ~ <<secret>> and path !~ <<sample-data>>
  insecure-cookie:
    - .secure|set_secure|with_secure|cookie_secure() if 0 ~ ^false$ and through ~ cookie|session
  script-readable-cookie:
    - .http_only|set_http_only|with_http_only|cookie_http_only() if 0 ~ ^false$
  tls-check-off:
    - .danger_accept_invalid_certs|danger_accept_invalid_hostnames|tls_danger_accept_invalid_certs|dangerous_accept_invalid_certs() if 0 ~ ^true$
    - .set_verify() if 0 ~ SslVerifyMode\.NONE$
  jwt-check-off:
    # A token is often read once for its issuer, and then again to be checked.
    - maybe .insecure_disable_signature_validation|dangerous_insecure_decode|insecure_decode()

marks:
  html: ['.content_type() if 0 ~ html', '.header|insert_header|append_header() if * ~ content.type.*html']
  not-html:
    - .content_type() if 0 ~ <<json-or-file>>|\.(json|plaintext)$
    - .header|insert_header|append_header() if * ~ content.type\s.*(json|plain|octet)

sanitizers:
  all:
    - i8|i16|i32|i64|i128|isize|u16|u32|u64|u128|usize|f32|f64|bool
    - .Uuid|Ulid|ObjectId|Decimal|DateTime|NaiveDate|NaiveDateTime|OffsetDateTime|Duration|StatusCode
    - .Uuid|Ulid|ObjectId.parse_str|from_str|from_string|try_parse()
    - i32|i64|u16|u32|u64|usize.from_str|from_str_radix|from|try_from()
    - .len|as_i64|as_u64|as_f64|as_bool|timestamp|finalize|ends_with()
    - hex|blake3.encode|hash()
  sql-injection, command-injection, path-traversal:
    # What is parsed with no type written is seldom text.
    - maybe .parse() if 0 ~ ^$
  'no ; & | $ ` < > " '' / ( = space newline option':
    - .IpAddr|Ipv4Addr|Ipv6Addr|SocketAddr
  'no < > " '' &':
    - html_escape.encode_safe|encode_quoted_attribute()
    - tera|handlebars|v_htmlescape|askama_escape|htmlescape.escape|escape_html|html_escape|encode_minimal|encode_attribute()
  'no < > &':
    - html_escape.encode_text|encode_double_quoted_attribute()
  xss, stored-xss, unescaped-output:
    - ammonia..clean|clean_text()
    - .render|render_once|render_template()
    - macro.html()
  no unserialized newline:
    - serde_json.to_string|to_string_pretty|to_vec()
  'no < > " '' space / \ : ; & | $ ` ? # @ ( newline, open-redirect, ssrf':
    - urlencoding.encode()
    - .utf8_percent_encode|percent_encode|byte_serialize()
    - serde_urlencoded.to_string()
  path-traversal, no /:
    # The name of an uploaded file is as its sender wrote it.
    - .file_name|file_stem|extension() if through !~ multipart|field|\bpart\s
    - sanitize_filename|sanitise_file_name.sanitize|sanitize_with_options|sanitise()
  path-traversal:
    - .enclosed_name|mangled_name|sanitized_name()
    - safe_path.scoped_join()
  no unresolved option:
    - .canonicalize()
  no unresolved:
    - path_clean..clean()
    - .absolutize|normalize|normalize_lexically()
    - .clean() if imports ~ path_clean
  no absolute authority:
    - .trim_start_matches|trim_matches() if 0 ~ /
  no unrooted option newline:
    - .uri|Uri|OriginalUri.path|path_and_query()
  no authority:
    - .uri|Uri|OriginalUri.path|path_and_query() if route ~ /
  command-injection:
    - shell_escape|shlex|shell_words..escape|quote|try_quote|join()
  ldap-injection:
    - .ldap_escape|dn_escape()
  regex-injection:
    - regex|fancy_regex.escape()

assertions:
  ssrf:
    # In Rust, such a test often returns an error, which `?` passes on.
    - likely .is*(*) if api ~ <<address-check>>

validators:
  all:
    - .is_alphanumeric|is_alphabetic|is_numeric|is_ascii_alphanumeric|is_ascii_alphabetic|is_ascii_digit|is_ascii_hexdigit|is_ascii_lowercase|is_ascii_uppercase(this)
    - .Uuid|Ulid|ObjectId.parse_str|try_parse(0)
  # A test of a variant is known as `matches`.
  path-traversal:
    - .Component.Normal|CurDir.matches(0)
  no parent:
    - not .Component.ParentDir.matches(0)
  no absolute:
    - not .Component.RootDir.matches(0)
    - not .is_absolute|has_root(this)
    - .is_relative(this)
  ssrf, open-redirect:
    - .ends_with(this) if 0 ~ ^\.\w+\.

views:
  path-traversal: ['.canonicalize|absolutize|normalize|clean|parent(this, 0)']
  ssrf, open-redirect: ['.host|host_str|domain|origin|authority(this)', '.Url|Uri.parse|from_str|try_from(0)']

operations:
  # A command is the list of its program and its arguments.
  new_list: ['.Vec|VecDeque|HashSet|BTreeSet.new()', '.Vec.with_capacity()', '.process.Command.new(0)', 'Command.new(0) if imports !~ \bclap']
  new_map: ['.HashMap|BTreeMap|IndexMap|Map|Context.new()']
  new_text: ['String|PathBuf.new()', '.PathBuf.new()', 'String.with_capacity()', '.Regex.new(0)']
  get: ['.get_mut()']
  put: ['.insert(0, 1) if 1 ~ . and this !~ ^\[']
  append:
    - .Command..arg|args|raw_arg(0)
    - .Command..current_dir|env|envs|env_clear|stdin|stdout|stderr|kill_on_drop()
    - .push_back(0)
  extend: ['.extend_from_slice(0)']
  enumerate: ['.enumerate(this)']
  filter: ['.filter|find|take_while(this) if 1 ~ ^$']
  every: ['.all(this)']
  any: ['.any|is_some_and|is_ok_and(this)']
  length: ['.len(this)']
  is_empty: ['.is_empty(this)']
  each: ['.for_each|try_for_each|inspect()']
  map: ['.filter_map|flat_map|find_map()']
  reduce: ['.fold|try_fold()']
  then:
    - .and_then|map_or|map_or_else|map_ok|get_or_init|get_or_try_init()
    - .spawn|spawn_blocking|block_in_place|block|interact|run|transaction() if * !~ ^$
    - .Lazy|LazyLock|LazyCell.new()
    # On anything but an iterator, `map` is given the value itself.
    - .map() if through !~ \b(iter|into_iter|iter_mut|split\w*|lines|chars|values|keys|entries|components)\s
  concat: ['.push_str|write_str|write_fmt|add_assign(this, 0) -> this']
  join_items: ['.join(this, 0) if 0 ~ ^[^\w…]*$|^\s', '.concat(this)']
  resolve_paths:
    - .push|extend(this, 0) -> this if through ~ (?-i:\b(Path|PathBuf|join|to_path_buf|temp_dir|current_dir|parent)\s) and this !~ ^\[
    - .join|with_file_name(this, 0) if through !~ \bUrl\s
  identity:
    - .unwrap|expect|unwrap_or_default|unwrap_or_else|ok|ok_or|ok_or_else|map_err|or_else|context|with_context|wrap_err|transpose|flatten(this)
    - .to_string|to_owned|into_owned|into|try_into|as_ref|as_mut|as_deref|as_deref_mut|as_str|as_slice|as_bytes|into_bytes|to_vec|borrow|borrow_mut|deref|cloned|copied(this)
    - .into_inner|get_ref|iter|iter_mut|into_iter|collect|lock(this) if 0 ~ ^$
    - .as_path|to_path_buf|display|to_str|to_string_lossy|as_os_str|into_os_string|into_string(this)
    - .Path|OsStr|Box|Arc|Rc|Mutex|RwLock|Cursor|BufReader|BufWriter.new|pin|clone(0)
    - .PathBuf|String|OsString|Cow|Bytes|Body|HeaderValue.from|from_str|try_from|from_utf8|from_utf8_lossy(0)
    - .str.from_utf8(0)
    - .mem.take(0)
  recase: ['.to_lowercase|to_uppercase|to_ascii_lowercase|trim_end|trim_end_matches|chars|bytes|components|split_whitespace(this)']
  piece: ['.strip_prefix|strip_suffix|split_once|rsplit_once|trim_start_matches|trim_matches(this)']
  contains: ['.contains_key(this, 0)']
  contains_any: ['.contains(this, 0) if 0 ~ ^\[']
  equals: ['.eq_ignore_ascii_case(this, 0)']
  starts_with: ['.starts_with(this, 0)']
  search: ['.is_match|captures(0, this)']
  replace: ['.replace(this, 0, 1) if through !~ Regex']
  replace_matches: ['.replace_all(0, this, 1)']
  decode: ['urlencoding.decode(0)', '.percent_decode|percent_decode_str(0)']
  render: ['tera..render(0)', '.Template.render(0)']
  require: ['macro.assert|ensure(0)']
  exit: ['macro.panic|unreachable|todo|unimplemented|*bail*|err|return_*()', '.process.exit|abort()']

propagators:
  - serde_json|serde_yaml|serde_urlencoded|serde_qs|toml|quick_xml..from_str|from_slice|from_bytes|from_value|from_reader|to_value(0)
  - .form_urlencoded.parse(0)
  - .to_bytes|aggregate(this, 0)
  - .join|with_extension|chain(this, 0)
  - .trim_start|splitn|rsplitn|nth|skip|take|last|or|unwrap_or_else(this)
  - .decode(0) if through ~ base64|STANDARD|URL_SAFE
  - .Json|Form(0)
  - .read_to_string|read_to_end|read_exact(this) -> 0 if this !~ fs$
  - .set_path|set_host|set_file_name|set_extension(0) -> this
  # What comes back from a server is no part of what was sent to it.
  - likely reqwest|ureq|awc..get|post|put|patch|delete|request|header|json|form|body|bearer_auth()

# PHP itself, its extensions, and libraries that belong to no framework. docs/flows.md describes the
# format. A variable keeps its `$`. `echo`, `include`, `isset` and `empty` are calls; `$name()` and
# `new $name` are calls of `callable` and `new`; and `header('Name: …')` has two arguments.
languages: [php]

# The engine finds PHP's routes itself, since they name their handlers by texts and by convention.
entry_points:
  - kind: route # A method or a closure that is given the variables of its path, or of its query
    patterns: ['@routes.action|codeigniter|query']
    binds_input: true
    returns: handler.action
  - kind: route # PSR-7's request and response, and the variables of the path
    patterns: ['@routes.psr']
    parameters: [Psr.Http.Message.ServerRequestInterface, Psr.Http.Message.ResponseInterface, route.variables]
  - kind: route # These read the request themselves.
    patterns: ['@routes.page|plain|hook']
  - kind: route
    patterns: ['@routes.rest']
    parameters: [WP_REST_Request]
  - kind: route
    patterns: ['@routes.shortcode']
    parameters: [shortcode.attributes]
    returns: handler.shortcode

injected: ['@class_typed']

stores:
  - maybe $_SESSION

marks:
  not-html:
    - header() if 0 ~ ^content-type$ and 1 ~ ^(application|text)/xml
  looks-at-type: ['pathinfo|getimagesize|exif_imagetype|mime_content_type|finfo_file()']
  numbered: ['explode|preg_split|str_split() -> result']
  checks-address: [FILTER_FLAG_NO_PRIV_RANGE]
  checks-signature: ['hash_equals|hash_hmac()']
  no-such-account: ['echo|exit() if 0 ~ <<no-such-account>>']
  entities-on: ['LIBXML_NOENT', '.substituteEntities = if 0 ~ ^true$']

sources:
  request:
    - $_GET|$_POST|$_REQUEST|$_COOKIE|$_FILES|$HTTP_RAW_POST_DATA
    - $_SERVER.HTTP_* if api !~ HOST$
    - $_SERVER.REQUEST_URI|QUERY_STRING|PHP_SELF|PATH_INFO|ORIG_PATH_INFO|REDIRECT_URL|PHP_AUTH_USER|PHP_AUTH_PW
    - getallheaders|apache_request_headers|filter_input_array()
    - file_get_contents|fopen() if 0 ~ ^php://input
    # PSR-7
    - route.variables
    - sure .getQueryParams|getParsedBody|getCookieParams()
    - .ServerRequestInterface|ServerRequest|Request.getBody|getHeaderLine|getHeader|getRequestTarget()
    - .ServerRequestInterface|ServerRequest|Request.getUri.getPath|getQuery()
    - sure .getClientFilename|getClientOriginalName|getClientOriginalExtension()
  archive:
    - ZipArchive.getNameIndex|statIndex()
    - zip_entry_name()
  stored:
    - mysqli_fetch_*|mysql_fetch_*|pg_fetch_*|sqlsrv_fetch_*|oci_fetch_*()
    - .fetch_assoc|fetch_array|fetch_row|fetch_object|fetch_all|fetchAll|fetchArray|fetchAssociative|fetchAllAssociative()
    - .PDOStatement|prepare|query|$stmt|$statement|$sth.fetch|fetchObject()
  model:
    - .chat|completions|responses.create() if libraries ~ OpenAI
  console:
    - $argv

sinks:
  sql-injection:
    - mysql_query|mysql_unbuffered_query|sqlite_query|mssql_query(0)
    - mysqli_query|mysqli_real_query|mysqli_multi_query|mysqli_prepare|mysqli_execute_query|mysql_db_query(1)
    - pg_query|pg_send_query(0, 1)
    - pg_query_params|pg_send_query_params|sqlsrv_query|sqlsrv_prepare|odbc_exec|odbc_prepare|oci_parse|db2_exec|db2_prepare(1)
    - pg_prepare(2)
    - PDO.query|exec|prepare(0)
    - mysqli|mysqli_connect|mysqli_init.query|real_query|multi_query|prepare|execute_query(0)
    - SQLite3.query|querySingle|exec|prepare(0)
    - sure .query|exec|execute|Execute|prepare|rawQuery|raw_query|sql_query|setQuery|run|select|fetch*|get*|*_query(0) if 0 ~ <<sql>>
    - sure .*Query|*_sql|*Sql(0) if 0 ~ ^\s*<<sql>>
    - .$db|$pdo|$dbh|$conn|$connection|$database|$mysqli|db|pdo|dbh|conn|connection|database|mysqli.query|exec|prepare(0)
  nosql-injection:
    - MongoDB..find|findOne|findOneAndUpdate|findOneAndDelete|updateOne|updateMany|deleteOne|deleteMany|countDocuments(0)
    - MongoDB.Driver.Query(0)
  command-injection:
    - system|exec|shell_exec|passthru|popen|pcntl_exec|expect_popen(0)
    - proc_open(0) if 0 !~ ^\[
    - Safe.system|exec|shell_exec|passthru(0)
    - ssh2_exec(1)
    - .SSH2|Net_SSH2.exec(0)
  argument-injection:
    - proc_open(0) if 0 ~ ^\[ and 0 ~ <<has-dangerous-options>>
    - mail|mb_send_mail(4)
  code-injection:
    - eval|create_function(*)
    - assert(0) if 0 ~ ^[^…]|….*…|^…\$_
    - preg_replace(1) if 0 ~ [/#~][a-df-z]*(?-i:e)[a-z]*$ and 0 ~ ^[/#~]
    - file_put_contents(1) if 0 ~ \.ph(p|tml)$
  unsafe-reflection:
    # A name that the program has added text to is one of a few of its own.
    - callable|call_user_func|call_user_func_array|ReflectionFunction(0) if 0 ~ ^…[^…]*$ and 0 ~ \$_
    - maybe callable|call_user_func|call_user_func_array|ReflectionFunction(0) if 0 ~ ^…[^…]*$
    - maybe new|ReflectionClass(0) if 0 ~ ^…[^…]*$ and 0 !~ \bthis\.
  template-injection:
    - Smarty.fetch|display(0) if 0 ~ ^(string|eval)
    - Mustache_Engine.render(0)
  ldap-injection:
    - ldap_search|ldap_list|ldap_read(1, 2)
  xpath-injection:
    - DOMXPath.query|evaluate(0)
    - sure .xpath(0)
  log-injection:
    - error_log(0)
    - syslog(1)
  password-logged:
    - error_log(0)
    - .LoggerInterface|Logger|Log|$logger|logger.debug|info|notice|warning|error|critical(*)
  header-injection:
    - mail|mb_send_mail(3) if 3 !~ ^\{
  xss, stored-xss:
    - echo|print|exit(0) if marks !~ not-html|nonce
    - maybe echo|print|exit(0) if marks ~ nonce and marks !~ not-html
    - printf|vprintf(0) if marks !~ not-html|nonce
    - printf|vprintf(1+) if marks !~ not-html|nonce and 0 ~ %(\d\$)?s|^…
  xss:
    - print_r|var_export(0) if 1 ~ ^$ and marks !~ not-html
    - .ResponseInterface|Response.getBody.write(0) if 0 ~ <<markup>> and marks !~ not-html
    - .HtmlResponse(0)
    - handler.action(0) if 0 ~ <<markup>>
  error-disclosure:
    - echo|print|exit(0)
  environment-disclosure:
    - maybe phpinfo()
  path-traversal:
    - include(0)
    - file_get_contents|fopen|readfile|file(0) if 0 !~ ^(https?|ftp)://
    - file_put_contents|unlink|rmdir|mkdir|touch|chmod|chown|scandir|opendir|dir|glob|parse_ini_file|highlight_file|show_source|gzopen|gzfile|readgzfile|simplexml_load_file(0)
    - rename|copy|symlink|link(0, 1)
    - move_uploaded_file(1)
    - Safe.file_get_contents|file_put_contents|fopen|readfile|unlink|rmdir|mkdir|scandir|rename|copy(0)
    - SplFileObject|DirectoryIterator|FilesystemIterator|RecursiveDirectoryIterator(0)
    - ZipArchive.open|addFile|extractTo(0)
    - .UploadedFileInterface|getUploadedFiles.moveTo(0)
  path-probe:
    - file_exists|is_file|is_dir|filesize|filemtime(0)
  unrestricted-upload:
    - move_uploaded_file(1)
    - .UploadedFileInterface|getUploadedFiles.moveTo(0)
  ssrf:
    - curl_init|get_headers|fsockopen|pfsockopen|stream_socket_client|SoapClient(0)
    - curl_setopt(2) if 1 ~ ^CURLOPT_(URL|PROXY)$
    - curl_setopt_array(CURLOPT_URL, CURLOPT_PROXY)
    - file_get_contents|fopen|readfile|file|getimagesize|simplexml_load_file|copy(0) if 0 ~ ^(https?|ftp)://
    # These open an address as well as a path.
    - maybe file_get_contents|fopen|readfile|getimagesize|copy(0) if 0 ~ ^…[^/…]*$ and 0 !~ \$_FILES
    - GuzzleHttp.Client|ClientInterface.get|post|put|patch|delete|head|getAsync|postAsync(0)
    - GuzzleHttp.Client|ClientInterface.request|requestAsync(1)
    - GuzzleHttp.Client(base_uri)
    - GuzzleHttp.Psr7.Request(1)
    - .RequestFactoryInterface.createRequest(1)
  open-redirect:
    - header(1) if 0 ~ ^location$
    - header(0) if 0 ~ ^location:\s*…
    - sure .withHeader(1) if 0 ~ ^location$
    - sure .withRedirect|RedirectResponse(0)
  unsafe-deserialization:
    - unserialize(0) if allowed_classes ~ ^(true)?$ and 1 !~ ^…
    - igbinary_unserialize(0)
  xxe:
    - simplexml_load_string|SimpleXMLElement(0) if marks ~ entities-on
    - sure .loadXML|XML(0) if marks ~ entities-on
  regex-injection:
    - preg_match|preg_match_all|preg_replace|preg_replace_callback|preg_split|preg_grep(0)
  slow-regex:
    - preg_match|preg_match_all(1) if 0 ~ <<nested-repeat>>
  client-side-authorization:
    - operator.equals(0) if 0 ~ ^…\$_COOKIE\.(is_?admin|admin|role|logged_?in|authenticated)$ and 1 ~ ^(true|1|yes|admin\w*)$
  account-enumeration:
    - echo|exit() if 0 ~ <<wrong-password>> and earlier ~ no-such-account and within !~ (change|update|set)_?password
  reset-link-from-host:
    - $_SERVER.HTTP_HOST if use ~ forgot|recover|reset_?(pass|link|url)|password_?reset
  fast-password-hash:
    - md5|sha1(0)
    - hash(1) if 0 ~ ^(md5|sha)
  weak-cipher:
    - openssl_encrypt() if 1 ~ ^(des|rc[24]|bf)|ecb
    - mcrypt_encrypt() if 0 ~ DES|RC2|ARCFOUR|BLOWFISH
    - mcrypt_encrypt() if 3 ~ ecb
  weak-random:
    - rand|mt_rand|uniqid|lcg_value|str_shuffle() if use ~ <<secret>> and path !~ <<sample-data>>
  insecure-cookie:
    - setcookie() if 0 ~ <<session-cookie>> and 1 ~ … and 2 !~ ^\{ and 5 ~ ^(false|0)?$
    - setcookie() if 0 ~ <<session-cookie>> and secure ~ ^false$
    - ini_set() if 0 ~ ^session\.cookie_secure$ and 1 ~ ^(0|false|off)$
  script-readable-cookie:
    - ini_set() if 0 ~ ^session\.cookie_httponly$ and 1 ~ ^(0|false|off)$
    - setcookie() if 0 ~ <<session-cookie>> and httponly ~ ^false$
  tls-check-off:
    - curl_setopt() if 1 ~ ^CURLOPT_SSL_VERIFYPEER$ and 2 ~ ^(false|0)$
    - .CURLOPT_SSL_VERIFYPEER|verify_peer = if 0 ~ ^(false|0)$
    - GuzzleHttp.Client() if verify ~ ^false$
    - GuzzleHttp.Client|ClientInterface.request|get|post() if verify ~ ^false$

sanitizers:
  all:
    - int|float|bool
    - intval|floatval|doubleval|boolval|abs|round|floor|ceil|number_format|ord|hexdec|dechex|bindec|octdec|ip2long|long2ip|intdiv|pow()
    - count|sizeof|strlen|mb_strlen|strpos|stripos|strrpos|mb_strpos|substr_count|strcmp|strcasecmp|gettype|array_search|array_sum|version_compare()
    - md5|sha1|crc32|hash|hash_hmac|md5_file|sha1_file|hash_file|password_hash|password_verify|crypt|bin2hex|uniqid()
    - strtotime|mktime|time|filesize|filemtime|getimagesize|mime_content_type|finfo_file|error_get_last()
    - date|gmdate|date_format() if 0 !~ …
    - DateTime|DateTimeImmutable|DateTimeInterface|DateTimeZone|DateInterval|date_create
    - .Carbon|CarbonImmutable|Uuid
    - .Carbon|CarbonImmutable|DateTime|DateTimeImmutable|Uuid.parse|createFrom*|fromString()
    - is_*|ctype_*|file_exists|function_exists|class_exists|method_exists|property_exists|defined|preg_last_error()
    - filter_var() if 1 ~ FILTER_(VALIDATE_(INT|FLOAT|BOOL|BOOLEAN|IP|MAC)|SANITIZE_NUMBER_\w+)$
    - array_keys() if 0 ~ ^\[
    - likely array_keys() if marks ~ numbered # The keys of a text's pieces are their numbers.
    - .tmp_name
    - $_FILES..error|size
    - likely min|max() if * ~ (^|\s)\d
    # The rules of Laravel's validation, and the expressions on the variables of a path
    - '@schema.integer|int|numeric|decimal|boolean|bool|uuid|ulid|alpha|alpha_num|alpha_dash|in|enum|Enum|digits|digits_between|date_format|ip|ipv4|ipv6|timezone|hex_color|accepted'
    - maybe @schema.regex|exists|email|date|starts_with|mimes
    # Unless it joins arrays, `+` adds numbers.
    - likely operator.add() if * !~ [{\[]|\$_(GET|POST|REQUEST)\b($|\s)
  'no < > " '' &':
    - sure htmlspecialchars|htmlentities() if 1 !~ ENT_(COMPAT|NOQUOTES)
    - filter_var() if 1 ~ FILTER_SANITIZE_(FULL_)?SPECIAL_CHARS$
  'no < > " &':
    - sure htmlspecialchars|htmlentities() if 1 ~ ENT_COMPAT
  'no < > &':
    - sure htmlspecialchars|htmlentities()
  'no < > " ''':
    - filter_var() if 1 ~ FILTER_SANITIZE_(STRING|STRIPPED)$
  'no < >':
    - sure strip_tags() if 1 ~ ^$
    - json_encode() if 1 ~ JSON_HEX_TAG
  'no < > " space / \ ; ( newline':
    - filter_var() if 1 ~ FILTER_(SANITIZE|VALIDATE)_EMAIL$
  xss, stored-xss, unescaped-output:
    - .HTMLPurifier.purify()
    - .HtmlSanitizer|HtmlSanitizerInterface|AntiXSS.sanitize|xss_clean()
    - .Escaper.escapeHtml|escapeHtmlAttr|escapeJs|escapeUrl|escapeCss()
    - highlight_string()
    # PHP sends HTML unless it is told otherwise, which may be done far from here.
    - likely json_encode()
  xss:
    - maybe $_SERVER.REQUEST_URI|QUERY_STRING # A browser sends these encoded.
  no newline:
    - json_encode()
  'no < > " '' space / \ : ; & | $ ` ? # @ ( = newline, open-redirect, ssrf':
    - urlencode|rawurlencode|http_build_query()
  'no < > " '' space \ : ; & | $ ` ? # @ ( . newline':
    - base64_encode()
  'no '' "':
    - sure mysqli_real_escape_string|mysqli_escape_string|mysql_real_escape_string|mysql_escape_string|addslashes()
    - sure .real_escape_string|escape_string()
  "no '":
    - sure pg_escape_string|sqlite_escape_string()
    - sure SQLite3.escapeString()
  sql-injection:
    - sure PDO.quote()
    - sure pg_escape_literal|pg_escape_identifier()
  command-injection:
    - sure escapeshellarg|escapeshellcmd()
  ldap-injection:
    - sure ldap_escape()
  regex-injection:
    - sure preg_quote()
  code-injection:
    - var_export() if 1 ~ ^true$
  path-traversal, no /:
    - basename()
    - pathinfo() if 1 ~ PATHINFO_(BASENAME|FILENAME|EXTENSION)
    - pathinfo.basename|filename|extension
    - $_FILES..name # PHP keeps only the base name.
    - .getClientFilename|getClientOriginalName|getClientOriginalExtension()
  no /:
    - '@schema.segment'
  path-traversal:
    - tempnam()
  no unresolved option:
    - realpath()
  no unrooted option newline:
    - $_SERVER.REQUEST_URI|PHP_SELF|PATH_INFO|REDIRECT_URL
  no authority:
    - $_SERVER.PHP_SELF
  open-redirect:
    # Sending a visitor back to where they came from, or to where they are, gives an attacker nothing.
    - $_SERVER.HTTP_REFERER
    - likely $_SERVER.REQUEST_URI
  nosql-injection:
    - strval|string|trim

validators:
  all:
    - is_numeric|is_int|is_integer|is_float|is_bool|is_null|ctype_digit|ctype_alnum|ctype_alpha|ctype_xdigit|ctype_lower|ctype_upper(0)
    - filter_var(0) if 1 ~ FILTER_VALIDATE_(INT|FLOAT|IP|MAC)$
    - .Uuid.isValid(0)
    # Only a name of the program's own, or of PHP's, passes these.
    - maybe class_exists|is_subclass_of|is_a|defined(0)
    - maybe method_exists|property_exists(1)
  'no < > space / \ ; ( newline':
    - filter_var(0) if 1 ~ FILTER_VALIDATE_EMAIL$
  path-traversal:
    - is_uploaded_file(0)
    # What starts with a scheme is opened as an address.
    - .str_starts_with|startsWith(0) if 1 ~ ^(data:|https?://)
  ssrf:
    - .str_starts_with|startsWith(0) if 1 ~ ^data:$
  nosql-injection:
    - is_string|is_scalar(0)
    - not is_array(0)

views:
  all: ['intval(0)']
  ssrf, open-redirect: ['parse_url(0) if 1 ~ ^$|PHP_URL_HOST', 'parse_url.host']
  path-traversal: ['realpath|dirname(0)']
  unrestricted-upload: ['pathinfo(0)', 'pathinfo.extension']

operations:
  caller: ['$_SESSION.*user*|uid|*role*|*admin*|*level*|*logged*']
  unforgeable: ['$_COOKIE|$_FILES', '$_SERVER.HTTP_*|PHP_AUTH_USER', 'getallheaders|apache_request_headers()', 'file_get_contents|fopen() if 0 ~ ^php://input', '.getCookieParams|getHeaderLine|getHeader|getClientFilename|getClientOriginalName()']
  append: ['.array_push(*)']
  insert: ['.array_unshift(*)']
  pop: ['.array_pop()']
  remove: ['.array_shift()']
  extended: ['array_merge(*) if 0 ~ ^\[']
  merge: ['array_merge|array_replace|array_replace_recursive(*)', 'operator.add(1, 0) if * ~ [{\[]']
  keys: ['array_keys(0)']
  each: ['.array_walk()']
  map: ['.array_map()']
  reduce: ['.array_reduce()']
  filter: ['.array_filter(this)']
  is_empty: ['empty(0)', 'not isset(0)']
  contains: ['in_array|array_key_exists|key_exists|array_search(1, 0)', 'str_contains|strpos|stripos|strrpos|mb_strpos|mb_stripos|strstr|stristr(0, 1) if 2 ~ ^$']
  contains_any: ['strpbrk(0, 1)']
  equals: ['hash_equals(0, 1)', 'not strcmp|strcasecmp(0, 1)']
  starts_with: ['str_starts_with(0, 1)']
  search: ['preg_match(1, 0)']
  replace: ['str_replace|str_ireplace(2, 0, 1)']
  replace_matches: ['preg_replace(2, 0, 1)']
  join_items: ['implode|join(1, 0) if 1 ~ .']
  format: ['sprintf(*)', 'Safe.sprintf(*)']
  identity: ['strval(0)', 'filter_var(0) if 1 ~ ^$|FILTER_(DEFAULT|UNSAFE_RAW)$']
  recase: ['trim|rtrim|strtolower|strtoupper|mb_strtolower|mb_strtoupper|ucfirst|lcfirst|ucwords|array_unique|array_values(0)', 'explode|define(1)', 'nl2br(0)', '.array_filter(this) if 0 ~ ^$', 'array_intersect_key|array_diff_key(0)']
  piece: ['substr|mb_substr|strrchr(0)', 'strstr|stristr(0) if 2 ~ .']
  decode:
    - urldecode|rawurldecode|base64_decode|hex2bin|html_entity_decode|htmlspecialchars_decode|gzuncompress|gzinflate|gzdecode|stripcslashes(0)
  invoke: ['call_user_func|call_user_func_array(*)']
  locals: ['get_defined_vars()']
  include: ['include(0)']
  extract: ['extract(0)']
  require: ['assert(0)']
  exit: ['exit()']

propagators:
  - stripslashes|ltrim|strrev|str_pad|str_repeat|str_split|wordwrap|chunk_split|strtok|utf8_encode|utf8_decode|mb_convert_encoding|mb_convert_case|mb_strimwidth|addcslashes(0)
  - htmlspecialchars|htmlentities|strip_tags|addslashes|basename|pathinfo|parse_url|filter_var|filter_var_array|json_encode|json_decode|serialize|print_r|var_export(0)
  - strtr|substr_replace|vsprintf|implode|join|min|max(*)
  - operator.add(*)
  - iconv|preg_replace_callback(2)
  - preg_split|preg_grep(1)
  - preg_match|preg_match_all(1) -> 2
  - parse_str(0) -> 1
  - array_merge_recursive|array_combine|array_pad|array_fill_keys(*)
  - array_keys|array_slice|array_splice|array_reverse|array_flip|array_column|array_chunk|array_diff|array_change_key_case|array_key_first|array_key_last(0)
  - array_intersect(1)
  - .array_filter|array_map|getContents|__toString(this)
  - reset|end|current|next|key|each|iterator_to_array|get_object_vars|str_getcsv|simplexml_load_string(0)
  - fread|fgets|fgetcsv|stream_get_contents|gettext|_(0)
  - mysqli_fetch_*|mysql_fetch_*|mysqli_num_rows|mysql_num_rows|mysqli_insert_id|mysqli_error|curl_exec|curl_getinfo|curl_error(this)

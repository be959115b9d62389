# Untrusted text that becomes part of a database query.
name: injection
patterns:
  - id: sql-quoted-user-value
    title: SQL injection through a quoted value
    <<: &sql
      cwe: CWE-89
      description: A value is spliced into SQL text, so whoever controls the value controls the query.
      advice: Keep the SQL constant and pass values as bound parameters.
    severity: medium
    confidence: 8
    files: &code ['*.py', '*.pyw', '*.js', '*.jsx', '*.mjs', '*.cjs', '*.ts', '*.tsx', '*.mts', '*.cts',
      '*.vue', '*.svelte', '*.java', '*.kt', '*.scala', '*.groovy', '*.php', '*.phtml', '*.inc', '*.rb',
      '*.rake', '*.erb', '*.cs', '*.cshtml', '*.razor', '*.vb', '*.go', '*.rs', '*.swift', '*.dart']
    regex: |-
      (?x)
      (?:
          (?i:\bselect\ .+\ from\ .+\ where\ |\bupdate\ \S+\ set\ |\bdelete\ from\ |\binsert\ into\ )
        | (?:^|["`])\s*(?:WHERE|AND)\x20
        | \.(?:where|having|andWhere|whereRaw)[(\ ]\s*["`]
      ).*?(?i:(?:e?mail|user_?name|\bname|\buser|login|passw(?:or)?d|token)\s*=\s*'|like\s+'%)
      (?:"\s*(?:\+\s*[a-z_(]|\.\s*\$)|[$\#]?\{\$?[a-z_][\w.]*[}\[(\ -]|\$[a-z_]|\{\d?\}|%?%[sv](?:'|%%))
    unless: '(?i)\b(?:log(?:ger)?|console)\.\w+\(|\bassert|escape\w*\(|quote\w*\(|sanitiz|->prepare\(|(?i:sqlite_master|information_schema|pg_catalog|\bsys\.)'
    examples:
      file: app.py
      match:
        - 'q = "SELECT * FROM users WHERE email = ''" + email + "''"'
        - 'cur.execute(f"SELECT id FROM users WHERE username = ''{name}''")'
        - 'db.query(`SELECT id FROM items WHERE title LIKE ''%${term}%''`)'
        - 'User.where("login = ''#{login}''")'
      no_match:
        - 'cur.execute("SELECT id FROM users WHERE name = %s", [name])'
        - 'q = "SELECT * FROM users WHERE name = ''" + ADMIN + "''"'
        - 'q = "SELECT id FROM items WHERE title LIKE ''%sale%''"'

  - id: sql-quoted-value
    title: Variable spliced between SQL quotes
    <<: *sql
    severity: medium
    confidence: 7
    files: *code
    regex: |-
      (?x)
      (?:
          (?i:\bselect\ .+\ from\ .+\ where\ |\bupdate\ \S+\ set\ |\bdelete\ from\ |\binsert\ into\ )
        | (?:^|["`])\s*(?:WHERE|AND)\x20
        | \.(?:where|having|andWhere|whereRaw)[(\ ]\s*["`]
      ).*?(?:[=(,]|(?i:like))\s*\\?'%?
      (?:"\s*(?:\+\s*[a-z_(]|\.\s*\$)|[$\#]?\{\$?[a-z_][\w.]*[}\[(\ -]|\$[a-z_]|\{\d?\}|%?%[sv](?:'|%%))
    unless: '(?i)\b(?:log(?:ger)?|console)\.\w+\(|\bassert|escape\w*\(|quote\w*\(|sanitiz|->prepare\('
    examples:
      file: app.py
      match:
        - '$q = "DELETE FROM carts WHERE owner = ''" . $owner . "''";'
        - 'db.rawQuery("SELECT * FROM orders WHERE state = ''$state''", null)'
        - 'q := fmt.Sprintf("UPDATE orders SET state = ''%s''", state)'
      no_match:
        - '$q = "SELECT * FROM $table WHERE state = :state";'
        - 'q = "UPDATE posts SET tags = ''{a,b}''"'

  - id: sql-unquoted-value
    title: SQL built from a variable
    <<: *sql
    severity: medium
    confidence: 6
    files: *code
    regex: |-
      (?x)
        (?i:\bselect\ .+\ from\ .+\ where\ |\bupdate\ \S+\ set\ |\bdelete\ from\ |\binsert\ into\ )
        [^;]*?\w\s*=\s*["']\s*(?:\+\s*[a-z]|\.\s*\$)[\w.>()\[\]-]*\s*(?:[;),]|$|[+.]\s*["'][\s;)])
      | (?:\b[fF]["']|\$@?")
        (?i:\bselect\ .+\ from\ .+\ where\ |\bupdate\ \S+\ set\ |\bdelete\ from\ |\binsert\ into\ )
        .*?\w\s*=\s*\{[a-z]
      | (?:query|execute|exec|raw|prepare|Unsafe)\(\s*`
        (?i:\bselect\ .+\ from\ .+\ where\ |\bupdate\ \S+\ set\ |\bdelete\ from\ |\binsert\ into\ )
        .*?\w\s*=\s*\$\{[a-z]
    unless: '(?i)\b(?:log(?:ger)?|console)\.\w+\(|\bassert|escape\w*\(|quote\w*\(|sanitiz|->prepare\(|Interpolated|(?:FromSql|ExecuteSql|SqlQuery)(?:Async|<\w+>)?\(|placeholder'
    examples:
      file: app.py
      match:
        - 'db.query("SELECT * FROM orders WHERE id = " + id)'
        - 'cur.execute(f"DELETE FROM orders WHERE id = {order_id}")'
      no_match:
        - 'sql`SELECT * FROM orders WHERE id = ${id}`'
        - 'db.Orders.FromSqlInterpolated($"SELECT * FROM orders WHERE id = {id}")'

  - id: sql-formatted-value
    title: SQL built by string formatting
    <<: *sql
    severity: medium
    confidence: 7
    files: *code
    regex: |-
      (?x)
        (?i:\bselect\ .+\ from\ .+\ where\ |\bupdate\ \S+\ set\ |\bdelete\ from\ |\binsert\ into\ )
        .*?\w\s*=\s*(?:%s[^"']*["']\s*%\s*\(?[a-z]|\{\w*\}[^"']*["']\.format\(|(?:\\'|")'\s*[+.]\s*[a-z$])
      | Sprintf\(\s*["`]
        (?i:\bselect\ .+\ from\ .+\ where\ |\bupdate\ \S+\ set\ |\bdelete\ from\ |\binsert\ into\ )
        .*?\w\s*=\s*%[sv]
    unless: '(?i)\b(?:log(?:ger)?|console)\.\w+\(|\bassert|escape\w*\(|quote\w*\(|sanitiz|->prepare\('
    examples:
      file: app.py
      match:
        - 'cur.execute("SELECT * FROM orders WHERE id = %s" % order_id)'
        - 'cur.execute("DELETE FROM orders WHERE id = {}".format(order_id))'
      no_match: ['cur.execute("SELECT * FROM orders WHERE id = %s", [order_id])']

  - id: sql-from-request
    title: SQL injection from request data
    <<: *sql
    severity: high
    confidence: 9
    files: *code
    regex: |-
      (?x)
      (?:
          (?i:\bselect\ .+\ from\ .+\ where\ |\bupdate\ \S+\ set\ |\bdelete\ from\ |\binsert\ into\ )
        | \bORDER\ BY\x20
      ).*?(?:["'`]\s*[+%]\s*\(?|\$?\{\s*)(?:\w+)?(?:
          request\.(?:
            args|form|values|json|data|body|files|cookies|headers|get_json|query_params|GET|POST|FILES|COOKIES
          )\b
        | \b(?:req|request|ctx)\.(?:query|body|params|headers|cookies)\b
        | (?:\.getParameter\(|\.getHeader\(|call\.parameters\[|\.queryParameters\[)
        | \bRequest\.(?:Query|QueryString|Form|Params|Headers)\[
      )
    unless: '(?:\bsql|\bSQL|Raw)`'
    examples:
      file: app.py
      match:
        - 'db.query(`SELECT * FROM items WHERE id = ${req.params.id}`)'
        - 'cur.execute("SELECT * FROM items WHERE id = " + request.args["id"])'
      no_match:
        - 'db.query("SELECT * FROM items WHERE id = ?", [req.params.id])'
        - 'sql`SELECT * FROM items WHERE id = ${req.params.id}`'

  - id: php-sql-from-request
    title: SQL injection from request data
    <<: *sql
    severity: high
    confidence: 9
    files: ['*.php', '*.phtml', '*.inc']
    regex: |-
      (?x)
        (?i:\bselect\ .+\ from\ .+\ where\ |\bupdate\ \S+\ set\ |\bdelete\ from\ |\binsert\ into\ )[^;]*?
        (?:["']\s*\.\s*|[={'%]\s*)(?:\$_(?:GET|POST|REQUEST|COOKIE)\[|\$request->(?:input|get|query|post)\()
      | (?:Raw|DB::(?:raw|select|statement|unprepared))\(\s*(?:["'][^"]*["']\s*\.\s*)?
        (?:\$_(?:GET|POST|REQUEST|COOKIE)\[|\$request->(?:input|get|query|post)\()
    examples:
      file: index.php
      match:
        - '$db->query("SELECT * FROM items WHERE id = " . $_GET[''id'']);'
        - '$q->orderByRaw($request->input(''sort''));'
      no_match:
        - '$db->query("SELECT * FROM items WHERE id = " . intval($_GET[''id'']));'
        - 'DB::select(''SELECT * FROM items WHERE id = ?'', [$_GET[''id'']]);'

  - id: rails-sql-from-params
    title: SQL injection from request parameters
    <<: *sql
    severity: high
    confidence: 9
    files: ['*.rb', '*.rake', '*.erb']
    regex: |-
      (?x)
        \.(?:
            where
          | not
          | order
          | reorder
          | group
          | having
          | joins
          | select
          | from
          | pluck
          | find_by
          | find_by_sql
          | exists\?
          | delete_by
          | update_all
          | execute
          | exec_query
        )[(\ ]\s*(?:"[^"]*\#\{params\[|"[^"]*"\s*\+\s*params\[)
      | \.(?:find_by_sql|execute|joins|having)\(\s*params\[
    unless: '\]\.to_[if]'
    examples:
      file: app.rb
      match: ['User.where("name = ''#{params[:name]}''")']
      no_match: ['User.where("name = ?", params[:name])', 'User.where("id = #{params[:id].to_i}")']

  - id: entity-framework-raw-sql
    title: Interpolated string in a raw SQL call
    <<: *sql
    severity: medium
    confidence: 8
    files: ['*.cs', '*.cshtml', '*.razor', '*.vb']
    regex: '(?:FromSqlRaw|ExecuteSqlRaw(?:Async)?|SqlQueryRaw<\w+>)\(\s*\$@?"[^"]*\{[a-z]'
    examples:
      file: App.cs
      match: ['db.Users.FromSqlRaw($"EXEC FindUser {name}")']
      no_match: ['db.Users.FromSql($"EXEC FindUser {name}")']

  - id: mongo-where-injection
    title: Script injection in a MongoDB $where clause
    <<: &nosql
      cwe: CWE-943
      description: Untrusted data decides the structure of a document query, so it can add operators or script.
      advice: Build the filter from fixed fields, cast each value to its type, and avoid $where.
    severity: medium
    confidence: 8
    files: *code
    regex: '\$where["'']?\s*(?::|=>)\s*(?:`[^`]*\$\{|f["''][^}]*\{|(?:"[^"]*"|''[^'']*'')\s*\+)'
    examples:
      file: app.py
      match: ['db.orders.find({ $where: `this.id === ''${id}''` })']
      no_match: ['db.orders.find({ $where: ''this.paid > this.total'' })']

  - id: mongo-request-filter
    title: Request data used as a query filter
    <<: *nosql
    severity: medium
    confidence: 7
    files: ['*.js', '*.jsx', '*.mjs', '*.cjs', '*.ts', '*.tsx', '*.mts', '*.cts', '*.vue',
      '*.svelte']
    regex: |-
      (?x)
      \.(?:find|findOne|findOneAndUpdate|deleteOne|deleteMany|updateMany)\(\s*
      (?:req\.(?:body|query)\s*[,)]|\{[^{}]*\bpassword:\s*req\.body\.\w+\s*[,}])
    examples:
      file: app.js
      match: ['User.findOne(req.body)', 'User.findOne({ name: req.body.name, password: req.body.password })']
      no_match: ['User.findOne({ name: String(req.body.name) })']

  - id: xpath-injection
    title: XPath built from a variable
    cwe: CWE-643
    description: A value is spliced into an XPath expression, so it can select other nodes.
    advice: Pass values as XPath variables.
    severity: medium
    confidence: 6
    files: *code
    regex: |-
      (?x)
      (?i:xpath\w*(?:\.\w+|->\w+)?|SelectNodes|SelectSingleNode)\(\s*(?:
          "[^"]*\[[^"]*=\s*'"\s*[+.]\s*[a-z$]
        | [f$]"[^"]*\[[^"]*=\s*'\{[a-z]
        | ["`][^"]*\[[^"]*=\s*'(?:[$\#]\{|\$)[a-z_]
      )
    unless: '(?i)driver|By\.xpath|browser|page\.'
    examples:
      file: app.py
      match: ['tree.xpath("//user[@name=''" + name + "'']")', 'doc.SelectNodes($"//user[@name=''{name}'']")']
      no_match: ['tree.xpath("//user[@name=$name]", name=name)']

  - id: ldap-injection
    title: LDAP filter built from a variable
    cwe: CWE-90
    description: A value is spliced into an LDAP filter, so it can widen the search.
    advice: Escape the value with the LDAP library's filter encoder.
    severity: medium
    confidence: 7
    files: *code
    regex: |-
      (?x)
        \((?:uid|cn|mail|sAMAccountName|userPrincipalName)=(?:["']\s*[+.]\s*[a-z$]|[$\#]\{[a-z]|\$[a-z_])
      | (?:\bf|\$)["'][^"']*\((?:uid|cn|mail|sAMAccountName|userPrincipalName)=\{[a-z]
    unless: '(?i)escape|encode|sanitiz'
    examples:
      file: app.py
      match: ['query = "(&(objectClass=person)(uid=" + user + "))"', 'query = f"(mail={mail})"']
      no_match: ['query = f"(uid={escape_filter_chars(user)})"']
